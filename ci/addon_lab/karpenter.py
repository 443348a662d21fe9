"""Karpenter's scenarios, on a cluster where a tenant has a NodePool that would serve any pod."""

import contextlib
import json
import socket
from collections.abc import Iterator
from functools import partial

import tenacity
import yaml

from ci.addon_lab import tools, verdicts
from ci.addon_lab.karpenter_instances import instance_types
from ci.addon_lab.karpenter_kubelet import LaunchedNodes
from ci.addon_lab.karpenter_safety import safety_problems
from ci.addon_lab.options import Options
from ci.kubelet_lab.errors import LabError
from ci.support.command import Ran, verify
from ci.support.record import update_record
from ci.support.staging import Staged, eventually, staged, usual_nodes
from kubectl_sched.kube.informer import Informer
from kubectl_sched.nodes.provisioned import KWOK_GROUP, NODE_CLAIM, NODE_POOL
from kubectl_sched.rules.objects import Json, holds, labels_of, name_of, reference_to
from kubectl_sched.run.sweep import find_labelled

NAME = "karpenter"

_CLASS = {"group": KWOK_GROUP, "kind": "KWOKNodeClass", "name": "default"}
_OPEN_POOL = "open"
_NEEDS_AWS = {"karpenter-launches-in-volume-zone"}
_SUITE = ("--suite", NAME, "--allow-scale-up")


def problems(options: Options) -> list[str]:
    with with_karpenter(options) as cluster:
        return [
            *suite_problems(cluster),
            *safety_problems(cluster),
            *core_problems(cluster),
            *stopped_problems(cluster),
        ]


@contextlib.contextmanager
def with_karpenter(options: Options) -> Iterator[Staged]:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise LabError("Karpenter listens on every interface, so it runs only where there is none but loopback")
    with staged(usual_nodes(), options.spec) as cluster, contextlib.closing(LaunchedNodes(cluster.client)):
        _install(cluster)
        yield cluster


def suite_problems(cluster: Staged, *narrowing: object) -> list[str]:
    with _launches_of_open_pool(cluster) as launched:
        # Karpenter disrupts for one pool at a time, so those scenarios wait for each other.
        ran = _verify(cluster, *_SUITE, "--jobs", 12, "--timeout", "4m", *narrowing)
    update_record(tools.label(NAME), set(ran.cases), ran.named("passed"))
    return _unexpected(ran, "passed", "") + launched + _leftovers(cluster)


def core_problems(cluster: Staged, *narrowing: object) -> list[str]:
    """Narrow it with "-k", EXPR."""
    with _launches_of_open_pool(cluster) as launched:
        ran = _verify(cluster, "--suite", "core", "--virtual-nodes", *narrowing)
    failure = [f"beside Karpenter, core ended with code {ran.code}:\n{ran.output}"] if ran.code else []
    return failure + launched + _leftovers(cluster) + _open_pool_problems(cluster)


def stopped_problems(cluster: Staged) -> list[str]:
    cluster.plane.keeper.stop(NAME)
    ran = _verify(cluster, *_SUITE, "--jobs", 6, "--timeout", "5s")
    found = _unexpected(ran, "failed", "controller seems dead") + _leftovers(cluster)
    if len(ran.cases) != len(verdicts.scenarios_of(NAME)):
        found.append(f"only {len(ran.cases)} scenarios ran")
    return [f"with Karpenter stopped, {problem}" for problem in found]


def _verify(cluster: Staged, *arguments: object) -> Ran:
    return verify("--kubeconfig", cluster.kubeconfig, *arguments)


def _unexpected(ran: Ran, outcome: str, words: str) -> list[str]:
    found = []
    for name, case in ran.cases.items():
        wanted, saying = ("skipped", "needs real instances") if name in _NEEDS_AWS else (outcome, words)
        if case.outcome != wanted or saying not in case.text:
            found.append(f"{name} should end as {wanted}, but {case.outcome}:\n{case.text}")
    if not found and ran.code != (outcome == "failed"):
        found.append(f"verify ended with code {ran.code}:\n{ran.output}")
    return found


def _leftovers(cluster: Staged) -> list[str]:
    found = find_labelled(cluster.client)
    return [f"the run left {reference_to(each)}" for run in (*found.by_run.values(), found.copies) for each in run]


@contextlib.contextmanager
def _launches_of_open_pool(cluster: Staged) -> Iterator[list[str]]:
    found: list[str] = []

    def notice(claim: Json, gone: bool) -> None:
        problem = f"the tenant's open NodePool launched {name_of(claim)}"
        if labels_of(claim).get("karpenter.sh/nodepool") == _OPEN_POOL and problem not in found:
            found.append(problem)

    with contextlib.closing(Informer(cluster.client, NODE_CLAIM, notice)):
        yield found


def _open_pool_problems(cluster: Staged) -> list[str]:
    """The control: the pool does launch for a Pending pod that has no fence."""
    spec = {"containers": [{"name": "app", "image": "pause"}], "nodeSelector": {"karpenter.sh/nodepool": _OPEN_POOL}}
    metadata = {"name": "tenant", "namespace": "default"}
    with _launches_of_open_pool(cluster) as launched:
        cluster.client.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
        try:
            eventually(lambda: launched)
        except tenacity.RetryError:
            return ["the open NodePool launched nothing for a tenant's pod, so its silence proves nothing"]
    return []


def _install(cluster: Staged) -> None:
    client, folder, source = cluster.client, cluster.plane.folder, tools.source(NAME)
    for path in (*source.glob("pkg/apis/crds/*.yaml"), *source.glob("kwok/apis/crds/*.yaml")):
        definition = client.create(yaml.safe_load(path.read_text())).body
        eventually(partial(_has, cluster, definition, "Established"))
    eventually(lambda: client.served(f"{KWOK_GROUP}/v1alpha1"))
    client.create({"apiVersion": f"{KWOK_GROUP}/v1alpha1", "kind": _CLASS["kind"], "metadata": {"name": "default"}})
    (folder / "instance-types.json").write_text(json.dumps(instance_types()))
    flags = [
        "--disable-leader-election",
        "--instance-types-file-path=instance-types.json",
        "--feature-gates=StaticCapacity=true",
        # A node is spared for twice this after a pod is meant for it.
        "--batch-max-duration=5s",
    ]
    environment = {"KUBECONFIG": str(cluster.kubeconfig), "GOGC": "400"}
    cluster.plane.keeper.start(NAME, [str(tools.program(NAME)), *flags], environment)
    spec = {"template": {"spec": {"nodeClassRef": _CLASS, "requirements": []}}}
    pool = {"apiVersion": NODE_POOL.api_version, "kind": NODE_POOL.name, "metadata": {"name": _OPEN_POOL}, "spec": spec}
    client.create(pool)
    eventually(partial(_has, cluster, pool, "Ready"))


def _has(cluster: Staged, obj: Json, condition: str) -> bool:
    cluster.plane.keeper.check()
    return holds(cluster.client.find(cluster.client.kind_of(obj), name_of(obj)) or {}, condition)
