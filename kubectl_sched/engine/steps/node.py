"""`node`: adds, removes and changes simulated nodes."""

from functools import partial

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.refusals import check_refusal
from kubectl_sched.engine.probing import barriers
from kubectl_sched.kube.client import ApiError
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.provisioned import is_provisioned
from kubectl_sched.nodes.simulated import advertising, node_condition
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, entries, merge_patch
from kubectl_sched.rules.pods import node_of
from kubectl_sched.rules.taints import parse_taint
from kubectl_sched.scenario.format.node_pools import POOL_PREFIX, pools_named
from kubectl_sched.scenario.format.step import NodeStep, Step


def node(context: ScenarioContext, step: Step) -> None:
    assert step.node
    for pool in pools_named(step.node.name):
        if not context.node_names([POOL_PREFIX + pool]):
            raise Failure(f"{POOL_PREFIX}{pool} to have a node to change", "none")
    for alias in context.scenario.aliases(step.node.add):
        context.add_node(alias)
    if step.node.remove:
        _remove(context, context.node_names(step.node.remove))
    for name in context.node_names(step.node.name):
        refusal = None
        try:
            _change(context, name, step.node, dry_run=bool(step.rejected))
        except ApiError as error:
            if not step.rejected:
                raise
            refusal = error
        if step.rejected:
            check_refusal(context, f"the change to {name}", refusal, step.rejected)
    if context.kubelet:
        context.kubelet.review_all()


def _remove(context: ScenarioContext, names: list[str]) -> None:
    """The pods go as they do when a machine shuts down, without the minute that their collector waits."""
    assert context.simulated
    for name in names:
        context.simulated.remove(name)
    barriers.catch_up(context)
    for namespace in context.namespaces.values():
        for pod in context.client.list_all(kinds.POD, namespace):
            if node_of(pod) in names:
                context.client.delete(pod, force=True)


def _change(context: ScenarioContext, name: str, change: NodeStep, *, dry_run: bool) -> None:
    nodes = context.simulated if name in context.node_set.names.values() else context.provisioned
    assert nodes
    if change.label or change.taint or change.untaint or change.cordon is not None:
        nodes.edit(name, partial(_spec_patch, context, change), dry_run=dry_run)
    conditions = change.conditions | ({"Ready": change.ready} if change.ready else {})
    status = advertising(change.devices)["status"] if change.devices else {}
    if conditions:
        status["conditions"] = [node_condition(kind, value) for kind, value in conditions.items()]
    if status := merge_patch(status, context.fill_in(change.status)):
        status.pop("addresses", None)
        nodes.patch(name, {"status": status}, dry_run=dry_run)


def _spec_patch(context: ScenarioContext, change: NodeStep, current: Json) -> Json:
    added = list(map(parse_taint, change.taint))
    dropped = {*change.untaint, *(f"{taint['key']}:{taint['effect']}" for taint in added)}
    kept = [
        taint
        for taint in entries(current, "spec", "taints")
        if taint["key"] == marks.SCENARIO or not dropped & {taint["key"], f"{taint['key']}:{taint['effect']}"}
    ]
    key_for = context.label_key if is_provisioned(current) else context.node_set.key
    labels = {key_for(key): value for key, value in context.fill_in(change.label).items()}
    cordon = {} if change.cordon is None else {"unschedulable": change.cordon}
    return {"metadata": {"labels": labels}, "spec": {"taints": kept + added} | cordon}
