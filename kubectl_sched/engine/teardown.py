"""Removes what one scenario made. It ignores an interrupt, and goes on after an error."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

from kubectl_sched.engine.context import Stage
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import ApiError, UnreachableError
from kubectl_sched.kube.listing import list_whole
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.provisioned import is_provisioned
from kubectl_sched.observe.pod_history import is_probe
from kubectl_sched.observe.wait import Waiter
from kubectl_sched.outcomes import Failure, NotYet
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, labels_of, name_of, namespace_of
from kubectl_sched.rules.pods import is_finished, node_of
from kubectl_sched.run import finalizers
from kubectl_sched.run.ownership import is_runs_own
from kubectl_sched.run.sweep import remove_simulated_nodes


def tear_down(stage: Stage, *, keep: bool) -> list[str]:
    """Returns a line for each pod of someone else's that went with a simulated node.

    Whatever it fails to remove, the sweep at the end of the run finds and reports.
    """
    stage.close()
    foreign_pods: list[str] = []
    _attempt(_actions(stage, keep, foreign_pods))
    return foreign_pods


def _attempt(actions: Iterator[Callable[[], object]]) -> None:
    for action in actions:
        try:
            action()
        except UnreachableError:
            return
        except (NoVerdictError, Failure):
            continue


def _actions(stage: Stage, keep: bool, foreign_pods: list[str]) -> Iterator[Callable[[], object]]:
    client, among_tenants = stage.client, stage.run.among_tenants
    namespaces = [each for each in stage.attempted if each["kind"] == "Namespace"]
    own_nodes = f"{marks.SCENARIO}={stage.suffix}"

    def remove_nodes() -> None:
        nodes = list_whole(client, kinds.NODE, labels=own_nodes, keep=is_runs_own)
        simulated = [node for node in nodes if not is_provisioned(node)]
        foreign_pods.extend(remove_simulated_nodes(client, simulated, stage.fleet.names.values()))

    yield from (partial(support.tear_down, stage) for support in stage.supports)
    if keep:
        for namespace in namespaces:
            yield partial(client.patch, namespace, {"metadata": {"labels": {marks.KEPT: "true"}}})
        if stage.simulated:
            yield remove_nodes
    elif among_tenants:
        # First, so that nothing more can be created. In a sandbox it would only cost time.
        yield from (partial(client.delete, namespace) for namespace in namespaces)
    elif stage.simulated:
        yield partial(client.delete_all, kinds.NODE, labels=own_nodes)
    locks = {name_of(each) for each in stage.attempted if name_of(each).startswith("sched-lock-")}
    can_wait = not (keep or locks or stage.fleet.simulated or stage.provisioned)
    if can_wait and stage.run.postponed is not None:
        stage.run.postponed.append(partial(_attempt, _workload_removals(stage)))
    elif not keep:
        yield from _workload_removals(stage)
    if stage.simulated and not keep and among_tenants:
        yield remove_nodes
    if locks and not keep:
        yield partial(_await_pods_gone, stage)
    yield from (partial(_unlock, stage, name) for name in locks)
    for obj in reversed(stage.attempted if not keep else []):
        if not namespace_of(obj) and obj["kind"] not in ("Namespace", "Node") and name_of(obj) not in locks:
            yield partial(client.delete, obj)


def _workload_removals(stage: Stage) -> Iterator[Callable[[], object]]:
    """Frees the nodes at once, where deleting the namespace takes five seconds to begin."""
    client = stage.client
    for namespace in stage.namespaces.values():
        made = [each for each in stage.attempted if namespace_of(each) == namespace]
        spared = ("Pod", "ServiceAccount", "Secret")
        yield from (partial(client.delete, each) for each in made if each["kind"] not in spared)
        if any(each["kind"] == "Deployment" for each in made):
            yield partial(client.delete_all, kinds.REPLICA_SET, namespace)
        if stage.scenario.has_nodes and made:
            yield partial(
                client.delete_all, kinds.POD, namespace, force=stage.fleet.simulated and not stage.provisioned
            )
        if held := [kind for kind in finalizers.kinds_with_finalizers(made) if kind.namespaced]:
            yield partial(finalizers.release_all_in, client, namespace, held)


def _await_pods_gone(stage: Stage) -> None:
    def look() -> None:
        pods = [pod for name in stage.namespaces.values() for pod in stage.client.list_all(kinds.POD, name)]
        held = {node_of(pod) for pod in pods if node_of(pod) and not is_probe(pod) and not is_finished(pod)}
        if any(stage.client.find(kinds.NODE, name) for name in held):
            raise NotYet("the pods to go", "some left")

    Waiter(stage.run.settings.timeout, lambda: None).until(look)


def _unlock(stage: Stage, name: str) -> None:
    lock: Json | None = stage.client.find(kinds.PRIORITY_CLASS, name)
    if lock and labels_of(lock).get(marks.SCENARIO) == stage.suffix:
        with contextlib.suppress(ApiError):
            stage.client.delete(lock)
