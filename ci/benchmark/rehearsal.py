"""A drain rehearsed on a small cluster, on 100 nodes with 3,000 pods, and on ten times that."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ci.benchmark.measure import Figure, measure_sched
from ci.support.staging import ZONES, node
from kubectl_sched.rules.objects import Json
from kubectl_sched.scenario.format.shorthand import spelled_out

_PODS_PER_NODE, _REPLICAS = 30, 10


def figures() -> Iterator[Figure]:
    yield Figure("3 nodes with 90 pods", _drain_seconds(3), "s", at_most=15)
    yield Figure("100 nodes with 3,000 pods", medium := _drain_seconds(100), "s", at_most=60)
    yield Figure("ten times that", _drain_seconds(1000) / medium, "times", at_most=12)


def _drain_seconds(nodes: int) -> float:
    items = [node(f"node-{index}", ZONES[index % 3]) for index in range(nodes)]
    items += [each for app in range(nodes * _PODS_PER_NODE // _REPLICAS) for each in _application(app, nodes)]
    with tempfile.TemporaryDirectory() as folder:
        (dump := Path(folder, "dump.json")).write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        return measure_sched("rehearse", "--from", dump, "--drain", "node-0").wall


def _application(app: int, nodes: int) -> Iterator[Json]:
    name = f"app-{app}"
    common = {
        "namespace": f"team-{app // 10}",
        "containers": [{"name": "app", "image": "app"}],
        "requests": {"cpu": "50m"},
    }
    revision = common | {"labels": {"app": name, "pod-template-hash": "1"}}
    yield spelled_out({"deployment": name, "replicas": _REPLICAS} | common, is_patch=False)
    yield spelled_out({"pdb": name, "namespace": common["namespace"], "maxUnavailable": 2}, is_patch=False)
    replica_set = spelled_out({"replicaset": f"{name}-1", "replicas": _REPLICAS} | revision, is_patch=False)
    replica_set["metadata"]["labels"] = revision["labels"]
    yield _owned(replica_set, "Deployment", name)
    for index in range(_REPLICAS):
        written = {"pod": f"{name}-1-{index}", "nodeName": f"node-{(app * _REPLICAS + index) % nodes}"}
        pod = _owned(spelled_out(written | revision, is_patch=False), "ReplicaSet", f"{name}-1")
        yield pod | {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}


def _owned(obj: Json, kind: str, name: str) -> Json:
    obj["metadata"]["ownerReferences"] = [{"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": True}]
    return obj
