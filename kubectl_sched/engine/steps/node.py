"""`node`: adds, removes and changes simulated nodes."""

from functools import partial

from kubectl_sched.engine.context import Stage
from kubectl_sched.engine.judging import barriers
from kubectl_sched.engine.judging.refusals import check_refusal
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


def node(stage: Stage, step: Step) -> None:
    assert step.node
    for pool in pools_named(step.node.name):
        if not stage.node_names([POOL_PREFIX + pool]):
            raise Failure(f"{POOL_PREFIX}{pool} to have a node to change", "none")
    for alias in stage.scenario.aliases(step.node.add):
        stage.add_node(alias)
    if step.node.remove:
        _remove(stage, stage.node_names(step.node.remove))
    for name in stage.node_names(step.node.name):
        refusal = None
        try:
            _change(stage, name, step.node, dry_run=bool(step.rejected))
        except ApiError as error:
            if not step.rejected:
                raise
            refusal = error
        if step.rejected:
            check_refusal(stage, f"the change to {name}", refusal, step.rejected)
    if stage.kubelet:
        stage.kubelet.review_all()


def _remove(stage: Stage, names: list[str]) -> None:
    """The pods go as they do when a machine shuts down, without the minute that their collector waits."""
    assert stage.simulated
    for name in names:
        stage.simulated.remove(name)
    barriers.catch_up(stage)
    for namespace in stage.namespaces.values():
        for pod in stage.client.list_all(kinds.POD, namespace):
            if node_of(pod) in names:
                stage.client.delete(pod, force=True)


def _change(stage: Stage, name: str, change: NodeStep, *, dry_run: bool) -> None:
    nodes = stage.simulated if name in stage.fleet.names.values() else stage.provisioned
    assert nodes
    if change.label or change.taint or change.untaint or change.cordon is not None:
        nodes.edit(name, partial(_spec_patch, stage, change), dry_run=dry_run)
    conditions = change.conditions | ({"Ready": change.ready} if change.ready else {})
    status = advertising(change.devices)["status"] if change.devices else {}
    if conditions:
        status["conditions"] = [node_condition(kind, value) for kind, value in conditions.items()]
    if status := merge_patch(status, stage.fill_in(change.status)):
        status.pop("addresses", None)
        nodes.patch(name, {"status": status}, dry_run=dry_run)


def _spec_patch(stage: Stage, change: NodeStep, current: Json) -> Json:
    added = list(map(parse_taint, change.taint))
    dropped = {*change.untaint, *(f"{taint['key']}:{taint['effect']}" for taint in added)}
    kept = [
        taint
        for taint in entries(current, "spec", "taints")
        if taint["key"] == marks.SCENARIO or not dropped & {taint["key"], f"{taint['key']}:{taint['effect']}"}
    ]
    key_for = stage.label_key if is_provisioned(current) else stage.fleet.key
    labels = {key_for(key): value for key, value in stage.fill_in(change.label).items()}
    cordon = {} if change.cordon is None else {"unschedulable": change.cordon}
    return {"metadata": {"labels": labels}, "spec": {"taints": kept + added} | cordon}
