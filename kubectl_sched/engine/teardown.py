"""Removes what one scenario made. It ignores an interrupt, and goes on after an error."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

from kubectl_sched.engine.add_ons.registry import add_ons_of
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import ApiError, UnreachableError
from kubectl_sched.kube.listing import list_whole
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.provisioned import is_provisioned
from kubectl_sched.observe.pod_history import is_probe_pod
from kubectl_sched.observe.wait import Waiter
from kubectl_sched.outcomes import Failure, NotYet
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, labels_of, name_of, namespace_of
from kubectl_sched.rules.pods import is_finished, node_of
from kubectl_sched.run import finalizers
from kubectl_sched.run.ownership import is_runs_own
from kubectl_sched.run.sweep import remove_simulated_nodes


def tear_down(context: ScenarioContext, *, keep: bool) -> list[str]:
    """Returns a line for each pod of someone else's that went with a simulated node.

    Whatever it fails to remove, the sweep at the end of the run finds and reports.
    """
    context.close()
    foreign_pods: list[str] = []
    _attempt(_actions(context, keep, foreign_pods))
    return foreign_pods


def _attempt(actions: Iterator[Callable[[], object]]) -> None:
    for action in actions:
        try:
            action()
        except UnreachableError:
            return
        except (NoVerdictError, Failure):
            continue


def _actions(context: ScenarioContext, keep: bool, foreign_pods: list[str]) -> Iterator[Callable[[], object]]:
    client, among_tenants = context.client, context.run.among_tenants
    namespaces = [each for each in context.attempted if each["kind"] == "Namespace"]
    own_nodes = f"{marks.SCENARIO}={context.suffix}"

    def remove_nodes() -> None:
        nodes = list_whole(client, kinds.NODE, labels=own_nodes, keep=is_runs_own)
        simulated = [node for node in nodes if not is_provisioned(node)]
        foreign_pods.extend(remove_simulated_nodes(client, simulated, context.node_set.names.values()))

    yield from (partial(add_on.tear_down, context) for add_on in add_ons_of(context.scenario))
    if keep:
        for namespace in namespaces:
            yield partial(client.patch, namespace, {"metadata": {"labels": {marks.KEPT: "true"}}})
        if context.simulated:
            yield remove_nodes
    elif among_tenants:
        # First, so that nothing more can be created. In a sandbox it would only cost time.
        yield from (partial(client.delete, namespace) for namespace in namespaces)
    elif context.simulated:
        yield partial(client.delete_all, kinds.NODE, labels=own_nodes)
    locks = {name_of(each) for each in context.attempted if name_of(each).startswith("sched-lock-")}
    if not keep:
        yield from _workload_removals(context)
    if context.simulated and not keep and among_tenants:
        yield remove_nodes
    if locks and not keep:
        yield partial(_await_pods_gone, context)
    yield from (partial(_unlock, context, name) for name in locks)
    if keep:
        return
    for obj in reversed(context.attempted):
        if not namespace_of(obj) and obj["kind"] not in ("Namespace", "Node") and name_of(obj) not in locks:
            yield partial(client.delete, obj)


def _workload_removals(context: ScenarioContext) -> Iterator[Callable[[], object]]:
    """Frees the nodes at once, where deleting the namespace takes five seconds to begin."""
    client = context.client
    for namespace in context.namespaces.values():
        made = [each for each in context.attempted if namespace_of(each) == namespace]
        spared = ("Pod", "ServiceAccount", "Secret")
        yield from (partial(client.delete, each) for each in made if each["kind"] not in spared)
        if any(each["kind"] == "Deployment" for each in made):
            yield partial(client.delete_all, kinds.REPLICA_SET, namespace)
        if context.scenario.has_nodes and made:
            yield partial(client.delete_all, kinds.POD, namespace, force=context.hosts is context.simulated)
        if held := [kind for kind in finalizers.kinds_with_finalizers(made) if kind.namespaced]:
            yield partial(finalizers.release_all_in, client, namespace, held)


def _await_pods_gone(context: ScenarioContext) -> None:
    def look() -> None:
        pods = [pod for name in context.namespaces.values() for pod in context.client.list_all(kinds.POD, name)]
        held = {node_of(pod) for pod in pods if node_of(pod) and not is_probe_pod(pod) and not is_finished(pod)}
        if any(context.client.find(kinds.NODE, name) for name in held):
            raise NotYet("the pods to go", "some left")

    Waiter(context.run.settings.timeout, lambda: None).until(look)


def _unlock(context: ScenarioContext, name: str) -> None:
    lock: Json | None = context.client.find(kinds.PRIORITY_CLASS, name)
    if lock and labels_of(lock).get(marks.SCENARIO) == context.suffix:
        with contextlib.suppress(ApiError):
            context.client.delete(lock)
