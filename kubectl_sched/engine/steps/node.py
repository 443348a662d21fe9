"""`node`: adds, removes and changes simulated nodes."""

from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from kubectl_sched.documents import Location
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.refusals import check_refusal
from kubectl_sched.engine.probing import barriers
from kubectl_sched.engine.verb import Rights, Verb, subresource
from kubectl_sched.kube.client import ApiError
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.provisioned import is_provisioned
from kubectl_sched.nodes.simulated import advertising, node_condition
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, condition, entries, merge_patch
from kubectl_sched.rules.pods import node_of
from kubectl_sched.rules.taints import parse_taint
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.node_pools import POOL_PREFIX, pools_named
from kubectl_sched.scenario.format.step import Effects, Step
from kubectl_sched.scenario.format.values import LabelKey, LabelValue, Quantities, Taints
from kubectl_sched.scenario.lint import Linter
from kubectl_sched.validation import FileModel, KeyedError, Texts

_NODE_CHANGES = ("label", "taint", "untaint", "cordon", "ready", "conditions", "devices", "status")


def _readiness(value: Any) -> Any:
    return str(value).title()


Status = Annotated[
    Literal["True", "False", "Unknown"],
    BeforeValidator(_readiness),
    WithJsonSchema({"enum": [True, False, "True", "False", "Unknown", "unknown"]}),
]


class NodeStep(FileModel):
    add: Texts = Field(default=[])
    """Nodes or groups, declared `later` or removed earlier, that join now."""
    remove: Texts = Field(default=[])
    """Nodes or groups that are deleted, and their pods with them."""
    name: Texts = Field(default=[])
    """Nodes or groups to change."""
    label: dict[LabelKey, LabelValue | None] = Field(default={})
    """Labels to set; null removes one."""
    taint: Taints = Field(default=[])
    """Taints to add, as key=value:Effect."""
    untaint: Texts = Field(default=[])
    """Taints to remove, as key or key:Effect."""
    cordon: bool | None = None
    """true cordons, false uncordons."""
    ready: Status | None = None
    """The Ready condition. Unknown also stops the node's kubelet."""
    conditions: dict[str, Status] = Field(default={})
    """Other conditions, such as DiskPressure."""
    devices: Quantities = Field(default={})
    """Resources that the node now advertises."""
    status: dict[str, Any] = Field(default={})
    """A merge patch for the node's status."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if sum(map(bool, (self.add, self.remove, self.name))) != 1:
            raise ValueError("a node step takes exactly one of add, remove and name")
        changes = [key for key in _NODE_CHANGES if getattr(self, key) not in (None, [], {})]
        if self.name and not changes:
            raise ValueError(f"this step changes nothing; add one of {', '.join(_NODE_CHANGES)}")
        if changes and not self.name:
            raise KeyedError(changes[0], f"'{changes[0]}' goes with 'name', in a step of its own")
        return self

    @property
    def makes_unready(self) -> bool:
        patched = condition({"status": self.status}, "Ready").get("status")
        return any(status not in (None, "True") for status in (self.ready, self.conditions.get("Ready"), patched))


class Node(Verb[NodeStep]):
    """Adds, removes or changes simulated nodes."""

    name = "node"
    arguments = NodeStep
    step_keys = ("rejected",)
    needs_barrier = False

    def lint(self, linter: Linter, arguments: NodeStep, step: Step, at: Location) -> None:
        if step.rejected and not arguments.name:
            raise linter.error((*at[:-1], "rejected"), "'rejected' goes only with a change to a node, under 'name'")
        if pools_named(arguments.add + arguments.remove):
            raise linter.error(at, "only Karpenter adds and removes the nodes of a NodePool")
        added = linter.resolve_nodes(arguments.add, (*at, "add"))
        if twice := linter.present_nodes.intersection(added):
            raise linter.error((*at, "add"), f"{min(twice)} is already there; mark its group 'later: true'")
        removed = linter.resolve_nodes(arguments.remove, (*at, "remove"))
        linter.require_present(removed + linter.resolve_nodes(arguments.name, (*at, "name")), at)
        linter.present_nodes = linter.present_nodes.union(added).difference(removed)

    def effects(self, scenario: Scenario, arguments: NodeStep) -> Effects:
        unready = scenario.aliases(arguments.name) if arguments.makes_unready else []
        return Effects(simulation="changes a node", unready_nodes=frozenset(unready))

    def rights(self, scenario: Scenario, arguments: NodeStep, step: Step) -> Rights:
        """With --virtual-nodes the engine has these anyway."""
        if scenario.provisions:
            yield kinds.NODE, "patch"
            if arguments.devices or arguments.conditions or arguments.ready or arguments.status:
                yield subresource(kinds.NODE, "status"), "patch"

    def run(self, context: ScenarioContext, arguments: NodeStep, step: Step) -> None:
        for pool in pools_named(arguments.name):
            if not context.node_names([POOL_PREFIX + pool]):
                raise Failure(f"{POOL_PREFIX}{pool} to have a node to change", "none")
        for alias in context.scenario.aliases(arguments.add):
            assert context.simulated
            context.simulated.add(context.scenario.nodes[alias])
        if arguments.remove:
            _remove(context, context.node_names(arguments.remove))
        for name in context.node_names(arguments.name):
            refusal = None
            try:
                _change(context, name, arguments, dry_run=bool(step.rejected))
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
    if change.makes_unready and nodes is context.simulated:
        # A cloud controller deletes an unready node whose instance it cannot find, unless the ID is foreign to it.
        nodes.patch(name, {"spec": {"providerID": f"kwok://{name}"}}, dry_run=dry_run)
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
    key_for = context.hosts.label_key if is_provisioned(current) else context.node_set.key
    labels = {key_for(key): value for key, value in context.fill_in(change.label).items()}
    cordon = {} if change.cordon is None else {"unschedulable": change.cordon}
    return {"metadata": {"labels": labels}, "spec": {"taints": kept + added} | cordon}


VERB = Node()
