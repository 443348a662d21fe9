"""Gets a stage ready for its first step."""

import hashlib

from kubectl_sched.engine.admission import acts, await_admission, note_admission
from kubectl_sched.engine.context import Stage
from kubectl_sched.engine.isolation.storage import borrowed_classes, private_copy, require_no_free_volume
from kubectl_sched.engine.judging import barriers
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import ApiError
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.inventory import slim
from kubectl_sched.nodes.node_matcher import Demands
from kubectl_sched.nodes.tenants import TenantWatch
from kubectl_sched.outcomes import Failure, NotYet, Skip, StaleChoice
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import entries, labels_of, name_of
from kubectl_sched.run.liveness import is_alive
from kubectl_sched.scenario.runs_on import uses_host_ports

_HUMBLE = {"value": -1, "preemptionPolicy": "Never"}
_LOCK_PATIENCE = 1800.0


def set_up(stage: Stage) -> None:
    scenario = stage.scenario
    stage.renderer.suffixed = {
        (each["kind"], name_of(each)) for each in scenario.created if not stage.client.kind_of(each).namespaced
    }
    stage.open()
    for support in stage.supports:
        support.probe(stage)
    try:
        if stage.run.among_tenants and scenario.has_nodes:
            _make_pods_humble(stage)
        if stage.run.among_tenants:
            _copy_storage_classes(stage)
        if scenario.nodes:
            note_admission(stage)
        for plugin in scenario.file.requires.admission:
            if not acts(stage, plugin):
                raise Skip(f"it needs the admission plugin {plugin}, which does not act here. Use --sandbox.")
        if stage.simulated:
            if scenario.file.exclusive:
                barriers.await_solitude(stage)
            for node in scenario.nodes.values():
                if not node.group.later:
                    stage.add_node(node.alias)
            barriers.catch_up(stage)
        elif not stage.fleet.simulated:
            _take_real_nodes(stage)
    except Failure as failure:
        raise NoVerdictError(f"the set-up did not finish: {failure}") from None


def _make_pods_humble(stage: Stage) -> None:
    """Pods that name no class get one that never preempts, and that any tenant may preempt."""
    description = "Keeps kubectl-sched's pods from preempting others."
    humble = stage.create(kinds.PRIORITY_CLASS, {"name": f"sched-{stage.suffix}"}, description=description, **_HUMBLE)
    await_admission(stage, humble)
    stage.renderer.priority_class = name_of(humble)


def _copy_storage_classes(stage: Stage) -> None:
    """A claim of a class that is new cannot bind a volume that was there before."""
    borrowed = borrowed_classes(stage.client, stage.scenario)
    if default := borrowed.get(None):
        stage.renderer.default_storage_class = name_of(default)
    for name, original in {name_of(each): each for each in borrowed.values()}.items():
        try:
            stage.create(kinds.STORAGE_CLASS, {"name": f"{name}-{stage.suffix}"}, **private_copy(original))
            stage.renderer.suffixed.add((kinds.STORAGE_CLASS.name, name))
        except ApiError as error:
            if error.status != 403:
                raise
            require_no_free_volume(stage.client, original)


def _take_real_nodes(stage: Stage) -> None:
    demands = Demands(stage.scenario)
    contended = bool(demands.devices) or uses_host_ports(stage.scenario)
    for name in sorted(stage.fleet.names.values()) if contended else []:
        _lock(stage, name)
    stage.real_nodes = []
    # Time has passed since the choice, and much of it if a lock was held.
    for alias, name in stage.fleet.names.items():
        node, declared = stage.client.find(kinds.NODE, name), stage.scenario.nodes[alias]
        if node is None:
            raise StaleChoice(f"the node {name} has left the cluster")
        objection = demands.objection(declared, node)
        if contended and not objection:
            watch = TenantWatch(stage.client, demands, declared, node, list(stage.namespaces.values()))
            stage.tenant_watches.append(watch)
            objection = watch.shortage()
        if objection:
            raise StaleChoice(f"the node {name} is now {objection}")
        stage.real_nodes.append(slim(node))


def _lock(stage: Stage, node_name: str) -> None:
    """An unused PriorityClass named after the node. Only one scenario, of any run, can create it."""
    name = f"sched-lock-{hashlib.sha256(node_name.encode()).hexdigest()[:20]}"
    description = f"kubectl-sched is using the devices or host ports of {node_name}."

    def take() -> None:
        holder = stage.client.find(kinds.PRIORITY_CLASS, name)
        try:
            holder = holder or stage.create(kinds.PRIORITY_CLASS, {"name": name}, description=description, **_HUMBLE)
        except ApiError as error:
            if error.status != 409:
                raise
        if holder and labels_of(holder).get(marks.SCENARIO) == stage.suffix:
            return
        for owner in entries(holder, "metadata", "ownerReferences"):
            if (namespace := stage.client.find(kinds.NAMESPACE, owner["name"])) and not is_alive(namespace):
                raise NoVerdictError(f"a dead run still holds the node {node_name}; run 'kubectl sched cleanup'")
        raise NotYet(f"the node {node_name} to be free", f"another scenario holding the PriorityClass {name}")

    stage.waiter.until(take, extra=_LOCK_PATIENCE)
