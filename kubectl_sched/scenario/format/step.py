"""The keys of a scenario's steps."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from kubectl_sched.scenario.format.expectation import Expect
from kubectl_sched.scenario.format.references import ObjectName, Pods
from kubectl_sched.scenario.format.values import LabelKey, LabelValue, Quantities, Taints
from kubectl_sched.text import shorten, suggest
from kubectl_sched.validation import Duration, FileModel, KeyedError, Text, Texts, as_list

VERBS = ("apply", "patch", "delete", "node", "pod", "evict", "drain", "deschedule", "expect")
POD_ACTIONS = ("unready", "start_unready", "hold_terminating", "fail", "succeed", "restart", "release")
ADMISSION_PLUGINS = (
    "DefaultTolerationSeconds",
    "ExtendedResourceToleration",
    "LimitPodHardAntiAffinityTopology",
    "PodTolerationRestriction",
)
_NODE_CHANGES = ("label", "taint", "untaint", "cordon", "ready", "conditions", "devices", "status")


def _known_plugins(value: Any) -> Any:
    for name in map(str, as_list(value)):
        if name not in ADMISSION_PLUGINS:
            hint = suggest(name, ADMISSION_PLUGINS) or f"; use one of {', '.join(ADMISSION_PLUGINS)}"
            raise ValueError(f"admission plugin '{shorten(name, 60)}' cannot be probed{hint}")
    return as_list(value)


def _manifests(value: Any) -> Any:
    if not (listed := as_list(value)) or not all(isinstance(each, dict | str) for each in listed):
        raise ValueError("write a manifest, a list of manifests, or a path beside this file")
    return listed


def _refusal(value: Any) -> Any:
    return [""] if value is True else [] if value is False else as_list(value)


def _readiness(value: Any) -> Any:
    return str(value).title()


Plugins = Annotated[list[str], BeforeValidator(_known_plugins, json_schema_input_type=str | list[str])]
Manifests = Annotated[list[Any], BeforeValidator(_manifests), WithJsonSchema({"type": ["object", "array", "string"]})]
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


class PodStep(FileModel):
    unready: Pods | None = None
    """Running pods that lose readiness until released."""
    start_unready: Pods | None = None
    """From now on these pods start unready, until released."""
    hold_terminating: Pods | None = None
    """Once deleted, these pods stay Terminating until released."""
    fail: Pods | None = None
    """Running pods whose containers exit with an error."""
    succeed: Pods | None = None
    """Running pods whose containers exit cleanly."""
    restart: Pods | None = None
    """Running pods of which one container is reported to have restarted."""
    release: Pods | None = None
    """Ends every hold on these pods."""
    count: Annotated[int, Field(ge=1)] | None = None
    """How many pods unready, fail, succeed or restart acts on; all by default."""
    times: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    """With restart: how many restarts to add."""
    container: Text | None = None
    """With restart: a container or an init container; the first container by default."""

    @property
    def action(self) -> str:
        return next(action for action in POD_ACTIONS if getattr(self, action))

    @property
    def pods(self) -> str:
        return str(getattr(self, self.action))

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if sum(bool(getattr(self, action)) for action in POD_ACTIONS) != 1:
            raise ValueError(
                "a pod step takes exactly one of "
                "unready, startUnready, holdTerminating, fail, succeed, restart and release"
            )
        if self.count and self.action not in ("unready", "fail", "succeed", "restart"):
            raise KeyedError("count", "'count' goes only with unready, fail, succeed and restart")
        for key in () if self.restart else sorted(self.model_fields_set & {"times", "container"}):
            raise KeyedError(key, f"'{key}' goes only with restart")
        return self


class Evict(FileModel):
    pods: Pods
    """The pods to choose from."""
    count: Annotated[int, Field(ge=1)] = 1
    """How many to evict, one after the other."""
    unready: bool = False
    """Choose pods that are not Ready. By default only Ready ones are chosen."""
    outcome: Literal["evicted", "blocked"] = "evicted"
    """blocked means that a disruption budget refuses."""


class Drain(FileModel):
    node: Text | None = None
    """The node to drain."""
    node_of: Pods | None = None
    """Or: drain the node that holds the first of these pods."""
    outcome: Literal["blocked", "drained"]
    """blocked means that a disruption budget keeps a pod on the node."""

    @model_validator(mode="after")
    def _names_one_node(self) -> Self:
        if bool(self.node) == bool(self.node_of):
            raise ValueError("a drain takes exactly one of node and nodeOf")
        return self


class Step(FileModel):
    apply: Manifests = Field(default=[])
    """Objects to create or update: a manifest, a list of them, or a path beside this file."""
    patch: Manifests = Field(default=[])
    """Merge patches for objects applied earlier."""
    delete: Annotated[list[ObjectName], BeforeValidator(as_list, json_schema_input_type=str | list[str])] = Field(
        default=[]
    )
    """Objects to delete, as kind/name."""
    node: NodeStep | None = None
    """Adds, removes or changes simulated nodes."""
    pod: PodStep | None = None
    """Tells the simulated kubelet what to do with some pods."""
    evict: Evict | None = None
    """Calls the Eviction API and checks the answer."""
    drain: Drain | None = None
    """Drains a node and checks the outcome."""
    deschedule: dict[str, Any] = Field(default={})
    """Runs the descheduler once, with the fields of this DeschedulerPolicy. Sandbox only."""
    expect: Expect | None = None
    """Waits for an outcome."""

    rejected: Annotated[list[str], BeforeValidator(_refusal, json_schema_input_type=bool | str | list[str])] = Field(
        default=[]
    )
    """Beside apply, patch, node or evict: the API server must refuse, in these words; true for any."""
    warning: Annotated[str, Field(min_length=1)] | None = None
    """Beside apply or patch: the API server must send a warning with these words."""
    when: Plugins = Field(default=[])
    """Run the step only where these admission plugins act."""
    unless: Plugins = Field(default=[])
    """Run the step only where these admission plugins do not act."""
    timeout: Duration | None = None
    """This step's time-out. With one, the step never fails early."""

    @property
    def verb(self) -> str:
        return next(verb for verb in VERBS if getattr(self, verb))

    @property
    def manifests(self) -> list[dict[str, Any]]:
        return self.apply or self.patch

    @property
    def asserts(self) -> bool:
        return bool(self.expect or self.drain or self.evict or self.rejected or self.warning)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        verbs = [verb for verb in VERBS if getattr(self, verb)]
        if not verbs:
            raise ValueError(f"this step does nothing; it needs one of {', '.join(VERBS)}")
        if len(verbs) > 1:
            raise KeyedError(verbs[1], f"one step has both {verbs[0]} and {verbs[1]}; start each with '- '")
        if self.rejected and not (self.manifests or self.evict or (self.node and self.node.name)):
            raise KeyedError("rejected", "'rejected' goes only with apply, patch, evict, or a change to a node")
        if self.warning and not self.manifests:
            raise KeyedError("warning", "'warning' goes only with apply and patch")
        return self
