"""The `expect` step's keys."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from kubectl_sched.rules.subset import checked_pattern
from kubectl_sched.scenario.format.references import ObjectName, Pods
from kubectl_sched.scenario.format.values import Causes, Count, LabelKey
from kubectl_sched.validation import Duration, FileModel, KeyedError, Text, Texts, as_list

STATE_COUNTS = ("scheduled", "running", "ready", "pending", "nominated", "succeeded", "failed", "terminating", "total")
HISTORY_COUNTS = ("evicted", "preempted", "unchanged")

_POD_CLAIMS = (
    *STATE_COUNTS,
    *HISTORY_COUNTS,
    "left_in_order",
    "nodes",
    "placed",
    "spread",
    "node_match",
    "match",
    "event",
)
_KEYS_OF_SUBJECT = {
    "pods": (*_POD_CLAIMS, "because"),
    "object": ("match", "event", "count", "absent"),
    "api": ("kinds", "without", "absent"),
}


def _count_or_all(value: Any) -> Any:
    if value is None or (isinstance(value, int) and value >= 0):
        return 0 if value is False else value
    raise ValueError("write a number of pods, or true for all of them")


def _event(value: Any) -> Any:
    return [{"text": each} if isinstance(each, str) else each for each in as_list(value)]


CountOrAll = Annotated[Any, BeforeValidator(_count_or_all), WithJsonSchema({"type": ["integer", "boolean"]})]


class Spread(FileModel):
    by: LabelKey
    """The node label whose values are the domains."""
    counts: list[Count] | None = None
    """Placed pods in each domain, in any order, empty domains included."""
    max_skew: Count | None = None
    """The most by which the fullest domain may exceed the emptiest."""
    domains: Count | None = None
    """How many domains hold a pod."""

    @model_validator(mode="after")
    def _asserts_something(self) -> Self:
        if self.counts is None and self.max_skew is None and self.domains is None:
            raise ValueError("this spread expects nothing; add counts, maxSkew or domains")
        return self


class Event(FileModel):
    text: Annotated[str, Field(min_length=1)] | None = None
    """The event's reason, or a part of its message."""
    reason: Annotated[str, Field(min_length=1)] | None = None
    """The event's reason."""
    message: Annotated[str, Field(min_length=1)] | None = None
    """A part of the event's message."""

    @model_validator(mode="after")
    def _asserts_something(self) -> Self:
        if not (self.text or self.reason or self.message):
            raise ValueError("this event expects nothing; add reason or message")
        return self


class Expect(FileModel):
    pods: Pods | None = None
    """The pods to judge: kind/name, or a label selector."""
    object: ObjectName | None = None
    """Another object to judge: kind/name, or a kind alone with count."""
    api: str | None = None
    """An API group and version that the server must serve."""
    namespace: str | None = None
    """${namespace.NAME}, when not the scenario's first namespace."""

    scheduled: Count | None = None
    """Pods bound to a node and not finished."""
    running: Count | None = None
    """Pods in the Running phase."""
    ready: Count | None = None
    """Pods whose Ready condition is true."""
    pending: Count | None = None
    """Pods judged unschedulable with no node nominated, or gated."""
    because: Causes = Field(default=[])
    """Why they are Pending: one cause or a list."""
    nominated: Count | None = None
    """Unbound pods that wait for a nominated node."""
    succeeded: Count | None = None
    """Pods in the Succeeded phase."""
    failed: Count | None = None
    """Pods in the Failed phase."""
    terminating: Count | None = None
    """Pods being deleted. No other count includes them."""
    total: Count | None = None
    """Pods that are neither finished nor terminating."""
    evicted: CountOrAll = None
    """Pods removed so far by a taint, the Eviction API or the kubelet; true for all."""
    preempted: CountOrAll = None
    """Pods removed so far by the scheduler; true for all."""
    unchanged: CountOrAll = None
    """Pods still placed as the previous expect on the same pods saw them; true for all."""
    left_in_order: list[Text] = Field(default=[])
    """Names of pods that finished or began to terminate, in this order, while no other did."""
    nodes: Texts = Field(default=[])
    """Groups or nodes that must hold every placed pod."""
    placed: dict[str, Count] = Field(default={})
    """The exact number of pods on each group or node named."""
    spread: Annotated[list[Spread], BeforeValidator(as_list, json_schema_input_type=Spread | list[Spread])] = Field(
        default=[]
    )
    """How placed pods fall over domains: one rule or a list."""
    node_match: Annotated[dict[str, Any], AfterValidator(checked_pattern)] = Field(default={})
    """Fields that the node of every placed pod must hold."""
    match: Annotated[dict[str, Any], AfterValidator(checked_pattern)] = Field(default={})
    """Fields that the object, or every pod, must hold."""
    event: Annotated[list[Event], BeforeValidator(_event, json_schema_input_type=str | Event | list[str | Event])] = (
        Field(default=[])
    )
    """Events that must exist about the object or one of the pods: text, reason and message, or a list."""

    count: Count | None = None
    """With a kind alone: how many of its objects match."""
    absent: bool = False
    """The object is gone, or the API is not served."""
    kinds: list[Text] = Field(default=[])
    """Kinds that the API serves."""
    without: list[Text] = Field(default=[])
    """Kinds that the API does not serve."""

    not_before: Duration | None = None
    """The outcome must not come sooner than this after the last change."""
    lasting: Duration | None = Field(default=None, alias="for")
    """The outcome must then hold for this long."""

    def states(self, key: str) -> bool:
        value = getattr(self, key)
        return value is not None and value is not False and value not in ([], {})

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        subjects = [subject for subject in _KEYS_OF_SUBJECT if self.states(subject)]
        if len(subjects) != 1:
            raise ValueError("expect takes exactly one of pods, object and api")
        own = _KEYS_OF_SUBJECT[subjects[0]]
        for key in {key for keys in _KEYS_OF_SUBJECT.values() for key in keys} - set(own):
            if self.states(key):
                written = type(self).model_fields[key].alias or key
                raise KeyedError(written, f"'{written}' does not apply to {subjects[0]}")
        if self.pending and not self.because:
            raise KeyedError("pending", "'pending' needs 'because', so that it cannot pass for the wrong reason")
        if self.because and not self.pending:
            raise KeyedError("because", "'because' needs a 'pending' count above zero")
        if not self.api and not any(map(self.states, own)):
            raise ValueError(f"this step expects nothing; add one of {', '.join(own[:6])}")
        if self.object and ("/" in self.object) == (self.count is not None):
            raise KeyedError("object", "write kind/name, or a kind alone with 'count'")
        if self.absent and any(self.states(key) for key in own if key != "absent"):
            raise KeyedError("absent", "'absent' stands alone")
        return self
