"""Turns a file into a checked Scenario."""

from collections.abc import Iterator
from pathlib import Path

from kubectl_sched.documents import Document, Location, read_document, read_documents
from kubectl_sched.rules.objects import Json
from kubectl_sched.scenario.format.file import Scenario, ScenarioFile
from kubectl_sched.scenario.format.shorthand import spelled_out
from kubectl_sched.scenario.format.step import Step
from kubectl_sched.scenario.lint import Linter
from kubectl_sched.validation import KeyedError, validated


def load_scenario(path: Path) -> Scenario:
    document = read_document(path, "one scenario")
    if "apiVersion" in document.data and "steps" not in document.data:
        raise document.error((), "this is a Kubernetes manifest, not a scenario; name it in a scenario's apply step")
    scenario = Scenario(path, validated(ScenarioFile, document), document)
    linter = Linter(scenario)
    for index, step in enumerate(scenario.file.steps):
        manifests = [
            linter.admit(step, _spell_out(written, step, source, at), source, at)
            for written, source, at in _written_manifests(step, document, ("steps", index, step.verb))
        ]
        if manifests:
            setattr(step, step.verb, manifests)
        else:
            linter.check(step, ("steps", index, step.verb))
    linter.finish()
    return scenario


def _written_manifests(step: Step, document: Document, at: Location) -> Iterator[tuple[Json, Document, Location]]:
    for index, entry in enumerate(step.apply or step.patch):
        if isinstance(entry, dict):
            yield entry, document, (*at, index)
            continue
        folder = Path(document.path).parent.resolve()
        beside = folder / entry
        if "\0" in entry or len(entry) > 255 or not beside.is_file() or not beside.resolve().is_relative_to(folder):
            raise document.error((*at, index), f"there is no file '{entry[:255]}' in or under this file's folder")
        if not (included := [each for source in read_documents(beside) for each in _held(source.data, source, ())]):
            raise document.error((*at, index), f"'{entry}' holds no manifest")
        yield from included


def _held(value: object, source: Document, at: Location) -> Iterator[tuple[Json, Document, Location]]:
    """A manifest, or those in a List."""
    if not isinstance(value, dict):
        raise source.error(at, "a manifest must be written as keys and values")
    if value.get("kind") != "List":
        yield value, source, at
        return
    if not isinstance(items := value.get("items") or [], list):
        raise source.error((*at, "items"), "'items' must be a list of manifests")
    for index, item in enumerate(items):
        yield from _held(item, source, (*at, "items", index))


def _spell_out(written: Json, step: Step, source: Document, at: Location) -> Json:
    try:
        return spelled_out(written, is_patch=bool(step.patch))
    except ValueError as error:
        raise source.error((*at, error.key) if isinstance(error, KeyedError) else at, str(error)) from None
