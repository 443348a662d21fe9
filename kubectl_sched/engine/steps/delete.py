"""`delete`: removes objects and waits until they, and their pods, are gone or held."""

from functools import partial
from typing import Annotated

from pydantic import BeforeValidator

from kubectl_sched.documents import Location
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.lookup import kind_called, object_name
from kubectl_sched.engine.judging.pod_selection import pods_of
from kubectl_sched.engine.verb import Rights, Verb
from kubectl_sched.outcomes import Failure, NotYet
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, is_terminating, name_of, namespace_of, reference_to, uid_of
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.references import ObjectName, parse_reference
from kubectl_sched.scenario.format.step import Effects, Step
from kubectl_sched.scenario.lint import Linter
from kubectl_sched.validation import as_list


class Delete(Verb[list[str]]):
    """Objects to delete, as kind/name."""

    name = "delete"
    arguments = Annotated[list[ObjectName], BeforeValidator(as_list, json_schema_input_type=str | list[str])]

    def lint(self, linter: Linter, arguments: list[str], step: Step, at: Location) -> None:
        for index, target in enumerate(arguments):
            if not parse_reference(target).name:
                raise linter.error((*at, index), "write what to delete as kind/name")
            if not target.startswith("pod/"):
                linter.require_applied(target, (*at, index))

    def effects(self, scenario: Scenario, arguments: list[str]) -> Effects:
        return Effects()

    def rights(self, scenario: Scenario, arguments: list[str], step: Step) -> Rights:
        named = (kinds.BY_WORD.get(parse_reference(target).kind) for target in arguments)
        return [(kind, "get") for kind in named if kind]

    def run(self, context: ScenarioContext, arguments: list[str], step: Step) -> None:
        deleted = []
        for target in map(parse_reference, arguments):
            kind = kind_called(context, target.kind)
            namespace = context.namespace if kind.namespaced else ""
            if not (obj := context.client.find(kind, object_name(context, kind, target.name), namespace)):
                raise Failure(f"{target} to be there to delete", f"{target} does not exist")
            if kind == kinds.POD:
                context.pod_history.removed_by_us.add(uid_of(obj))
            else:
                context.has_changed_objects = True
            context.client.delete(obj)
            context.applied.pop((str(target), namespace), None)
            deleted.append(obj)
        for obj in deleted:
            context.waiter.until(partial(_require_gone, context, obj))


def _require_gone(context: ScenarioContext, obj: Json) -> None:
    expected, kind = f"{reference_to(obj)} to go", context.client.kind_of(obj)
    if kind == kinds.POD or kind in kinds.WORKLOADS:
        for pod in pods_of(obj, context.client.list_all(kinds.POD, namespace_of(obj))):
            successor = kind == kinds.POD and uid_of(pod) != uid_of(obj)
            if not successor and not (is_terminating(pod) and context.is_held(pod)):
                raise NotYet(expected, f"pod {name_of(pod)} is still there")
    elif (now := context.client.find(kind, name_of(obj), namespace_of(obj))) and uid_of(now) == uid_of(obj):
        raise NotYet(
            expected, f"{reference_to(obj)} is still there, with the finalizers {now['metadata'].get('finalizers')}"
        )


VERB = Delete()
