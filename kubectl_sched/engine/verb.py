"""What a step's verb must declare. Each module in engine/steps defines one, and is found by its file."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Generic, TypeVar

from kubectl_sched.documents import Location
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.step import Effects, Step
from kubectl_sched.scenario.lint import Linter

Arguments = TypeVar("Arguments")
Rights = Iterable[tuple[Kind, str]]  # each kind with its API verbs, such as "get list"


class Verb(ABC, Generic[Arguments]):
    """A subclass's docstring is the manual's line on it. One that leaves out a method cannot be loaded."""

    name: ClassVar[str]
    arguments: ClassVar[Any]  # the type of what a file writes after the name
    step_keys: ClassVar[tuple[str, ...]] = ()  # whether it takes `rejected` and `warning`
    changes_cluster: ClassVar[bool] = True  # `notBefore` counts from the last such step
    needs_barrier: ClassVar[bool] = True  # the scheduler must have seen the nodes first

    @abstractmethod
    def lint(self, linter: Linter, arguments: Arguments, step: Step, at: Location) -> None:
        """Raises the document's error if the step makes no sense after the earlier ones."""

    @abstractmethod
    def effects(self, scenario: Scenario, arguments: Arguments) -> Effects:
        """Where the step may run. The scenario holds only the earlier steps."""

    @abstractmethod
    def rights(self, scenario: Scenario, arguments: Arguments, step: Step) -> Rights:
        """What the step needs on a cluster, beyond the engine's own rights."""

    @abstractmethod
    def run(self, context: ScenarioContext, arguments: Arguments, step: Step) -> None:
        """Raises Failure if the cluster does not behave as the step claims."""


def subresource(kind: Kind, name: str) -> Kind:
    return kind._replace(plural=f"{kind.plural}/{name}")
