"""`delete`: removes objects and waits until they, and their pods, are gone or held."""

from functools import partial

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.lookup import kind_called, object_name
from kubectl_sched.engine.judging.pod_selection import pods_of
from kubectl_sched.outcomes import Failure, NotYet
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, is_terminating, name_of, namespace_of, reference_to, uid_of
from kubectl_sched.scenario.format.references import parse_reference
from kubectl_sched.scenario.format.step import Step


def delete(context: ScenarioContext, step: Step) -> None:
    deleted = []
    for target in map(parse_reference, step.delete):
        kind = kind_called(context, target.kind)
        namespace = context.namespace if kind.namespaced else ""
        if not (obj := context.client.find(kind, object_name(context, kind, target.name), namespace)):
            raise Failure(f"{target} to be there to delete", "it does not exist")
        if kind == kinds.POD:
            context.removed_pods.add(uid_of(obj))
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
        raise NotYet(expected, f"it is still there, with the finalizers {now['metadata'].get('finalizers')}")
