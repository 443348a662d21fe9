"""A small cluster as data, and the checks run on it in this process."""

import json

from kubectl_sched.checks.audit import run_check
from kubectl_sched.checks.cluster import Cluster
from kubectl_sched.checks.registry import all_checks
from kubectl_sched.rules.objects import merge_patch
from kubectl_sched.settings import AuditScope
from kubectl_sched.state.dump import Dump
from tests.readiness import objects as o

HEADROOM = "pdbs-leave-headroom"


def within(namespace, *objects):
    return [merge_patch(each, {"metadata": {"namespace": namespace}}) for each in objects]


ITEMS = [
    o.ec2("general"),
    o.gpu_node("gpu", gpus=0),
    *within("kube-system", o.device_plugin("plugin", {})),
    *within("shop", o.deployment("web", 4), o.budget("web", minAvailable="90%"), o.pod("web-1", "web")),
    *within("bank", o.deployment("ledger", 2), o.budget("ledger", maxUnavailable=0)),
]


def listed(items=ITEMS):
    return json.loads(json.dumps({"apiVersion": "v1", "items": items, "kind": "List"}))


class AsDeclared:
    """Holds a check to what it declares that it reads, from which rbac makes its role."""

    def __init__(self, source, check):
        self._source, self._check, self.version, self.taken_at = source, check, source.version, source.taken_at

    def objects(self, kind):
        assert kind in self._check.reads, f"{self._check.name} reads {kind.plural}, which it does not declare"
        return self._source.objects(kind)


def audit(path, waivers=(), **scope):
    dump, results = Dump([path]), {}
    for check in (each for each in all_checks().values() if each.topic == "readiness"):
        cluster = Cluster(AsDeclared(dump, check), AuditScope(**scope))
        results[check.name] = run_check(check, cluster, list(waivers), fail_on_warning=False)
    return results


def found(result):
    return [each["object"] for each in result.evidence.get("findings", [])]


def told(results):
    return {name: (each.outcome, each.detail) for name, each in results.items()}
