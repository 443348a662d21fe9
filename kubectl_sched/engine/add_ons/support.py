"""The points at which an add-on's module takes part in a scenario. Each does nothing by default."""

import importlib
import importlib.util
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario

if TYPE_CHECKING:
    from kubectl_sched.engine.context import ScenarioContext


class BaseSupport:
    def check(self, run: RunContext, scenario: Scenario) -> None:
        """Raises Skip if the scenario may not run with these settings. It only reads."""

    def plan(self, run: RunContext, scenario: Scenario) -> Iterator[str]:
        """Lines for --dry-run."""
        yield from ()

    def probe(self, context: "ScenarioContext") -> None:
        """Before any node or pod, which a dead controller's webhooks would refuse. Raises Failure if it is dead."""

    def rights(self, scenario: Scenario) -> Iterator[tuple[Kind, str]]:
        """Kinds, each with the verbs that the scenario needs on it, for rbac and the preflight."""
        yield from ()

    def prepare(self, context: "ScenarioContext") -> None:
        """Before the first step. Raises Failure if the controller is dead."""

    def confine(self, context: "ScenarioContext", obj: Json) -> None:
        """Changes a rendered object so that it cannot touch anyone else's pods or nodes."""

    def await_written(self, context: "ScenarioContext", obj: Json) -> None:
        """After an apply or a patch, with the object as stored."""

    def explain(self, context: "ScenarioContext") -> Iterator[str]:
        """Lines for a failure's message, on what the controller itself has said."""
        yield from ()

    def tear_down(self, context: "ScenarioContext") -> None:
        """Before the scenario's objects are removed, also after an interrupt or under --keep-failed."""


def supports_of(scenario: Scenario) -> list[BaseSupport]:
    modules = (f"kubectl_sched.engine.add_ons.{name}" for name in scenario.file.requires.add_ons)
    return [importlib.import_module(module).Support() for module in modules if importlib.util.find_spec(module)]
