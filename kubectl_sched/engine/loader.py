"""Turns a file into a checked Scenario."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, create_model

from kubectl_sched.documents import Document, read_document
from kubectl_sched.engine import steps
from kubectl_sched.engine.add_ons.registry import ADD_ONS
from kubectl_sched.engine.verb import Verb
from kubectl_sched.scenario.format.file import MOST_STEPS, Scenario, ScenarioFile
from kubectl_sched.scenario.format.step import StepKeys
from kubectl_sched.scenario.lint import Linter
from kubectl_sched.text import shorten, suggest
from kubectl_sched.validation import validated


@cache
def all_verbs() -> dict[str, Verb[Any]]:
    verbs = {}
    for module in pkgutil.iter_modules(steps.__path__):
        verb: Verb[Any] = importlib.import_module(f"{steps.__name__}.{module.name}").VERB
        verbs[verb.name] = verb
    return verbs


@cache
def step_model() -> type[StepKeys]:
    fields: dict[str, Any] = {
        name: (verb.arguments | None, Field(default=None, description=verb.__doc__))
        for name, verb in all_verbs().items()
    }
    return create_model("Step", __base__=StepKeys, **fields)


@cache
def file_model() -> type[ScenarioFile]:
    description = ScenarioFile.model_fields["steps"].description
    listed: Any = list.__class_getitem__(step_model())
    steps_field: Any = Annotated[listed, Field(min_length=1, max_length=MOST_STEPS, description=description)]
    return create_model("ScenarioFile", __base__=ScenarioFile, steps=steps_field)


def load_scenario(path: Path) -> Scenario:
    document = read_document(path, "one scenario")
    if "apiVersion" in document.data and "steps" not in document.data:
        raise document.error((), "this is a Kubernetes manifest, not a scenario; name it in a scenario's apply step")
    linter = lint_steps(path, document)
    linter.finish()
    return linter.scenario


def lint_steps(path: Path, document: Document) -> Linter:
    """Checks each step against the earlier ones. What only a whole scenario can show is left to Linter.finish."""
    scenario = Scenario(path, validated(file_model(), document), document)
    for name in scenario.file.requires.add_ons:
        if name not in ADD_ONS:
            hint = suggest(name, ADD_ONS) or f"; use one of {', '.join(ADD_ONS)}"
            raise document.error(("requires", "addOns"), f"unknown add-on '{shorten(name, 40)}'{hint}")
        scenario.confined_kinds.update(ADD_ONS[name].confined_kinds)
    linter = Linter(scenario)
    for index, written in enumerate(scenario.file.steps):
        step = written.as_step()
        verb = all_verbs()[step.verb]
        for key in ("rejected", "warning"):
            if getattr(step, key) and key not in verb.step_keys:
                takers = [name for name, each in all_verbs().items() if key in each.step_keys]
                raise document.error(("steps", index, key), f"'{key}' goes only with {', '.join(takers)}")
        verb.lint(linter, step.arguments, step, ("steps", index, step.verb))
        step.effects = verb.effects(scenario, step.arguments)
        scenario.steps.append(step)
    return linter
