"""A step: one verb with its arguments, and the keys that any step may have."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from kubectl_sched.rules.objects import Json
from kubectl_sched.scenario.format.expectation import Expect
from kubectl_sched.scenario.format.refusal import Refusal, Rejected
from kubectl_sched.text import shorten, suggest
from kubectl_sched.validation import Duration, FileModel, KeyedError, as_list

ADMISSION_PLUGINS = (
    "DefaultTolerationSeconds",
    "ExtendedResourceToleration",
    "LimitPodHardAntiAffinityTopology",
    "PodTolerationRestriction",
)


def _known_plugins(value: Any) -> Any:
    for name in map(str, as_list(value)):
        if name not in ADMISSION_PLUGINS:
            hint = suggest(name, ADMISSION_PLUGINS) or f"; use one of {', '.join(ADMISSION_PLUGINS)}"
            raise ValueError(f"admission plugin '{shorten(name, 60)}' cannot be probed{hint}")
    return as_list(value)


Plugins = Annotated[list[str], BeforeValidator(_known_plugins, json_schema_input_type=str | list[str])]


@dataclass(frozen=True)
class Effects:
    """What a verb declares of one step. A reason is a phrase that follows "the scenario"."""

    sandbox: str = ""  # why it may run only in a sandbox
    simulation: str = ""  # why it needs simulated nodes
    asserts: bool = False
    is_about_all_nodes: bool = False  # and not about those that the scenario declares
    unready_nodes: frozenset[str] = frozenset()
    seconds: float = 0.0  # that it is known to wait


@dataclass(eq=False)
class Step:
    verb: str
    arguments: Any
    rejected: Refusal | None
    warning: str | None
    when: list[str]
    unless: list[str]
    timeout: float | None
    manifests: list[Json] = field(default_factory=list)  # each whole, as it stands after the step
    effects: Effects = field(default_factory=Effects)

    @property
    def is_patch(self) -> bool:
        return self.verb == "patch"

    @property
    def expect(self) -> Expect | None:
        return self.arguments if isinstance(self.arguments, Expect) else None

    @property
    def asserts(self) -> bool:
        return bool(self.effects.asserts or self.rejected or self.warning)


class StepKeys(FileModel):
    """The loader adds a key for each verb."""

    rejected: Rejected = None
    """Beside apply, patch, node, evict or place: the API server must [refuse](#rejected) in this way."""
    warning: Annotated[str, Field(min_length=1)] | None = None
    """Beside apply or patch: the API server must send a warning with these words."""
    when: Plugins = Field(default=[])
    """Run the step only where these admission plugins act."""
    unless: Plugins = Field(default=[])
    """Run the step only where these admission plugins do not act."""
    timeout: Duration | None = None
    """This step's time-out. With one, the step never fails early, and progress does not extend its wait."""

    def as_step(self) -> Step:
        verb = next(filter(self._has, self._verbs()))
        return Step(verb, getattr(self, verb), self.rejected, self.warning, self.when, self.unless, self.timeout)

    def _verbs(self) -> list[str]:
        return [name for name in type(self).model_fields if name not in StepKeys.model_fields]

    def _has(self, verb: str) -> bool:
        return bool(getattr(self, verb))

    @model_validator(mode="after")
    def _has_one_verb(self) -> Self:
        verbs = list(filter(self._has, self._verbs()))
        if not verbs:
            raise ValueError(f"this step does nothing; it needs one of {', '.join(self._verbs())}")
        if len(verbs) > 1:
            raise KeyedError(verbs[1], f"one step has both {verbs[0]} and {verbs[1]}; start each with '- '")
        return self
