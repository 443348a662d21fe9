"""Evidence that an add-on's controller is at work, and not merely installed."""

from typing import TYPE_CHECKING

from kubectl_sched.kube.client import ApiError
from kubectl_sched.outcomes import Failure, NotYet
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, dig, name_of, namespace_of
from kubectl_sched.scenario.add_ons import ADD_ONS

if TYPE_CHECKING:
    from kubectl_sched.engine.context import ScenarioContext


def dead(add_on: str) -> str:
    return f"{ADD_ONS[add_on].title} is installed, but its controller seems dead"


def require_status(context: "ScenarioContext", add_on: str, kind: Kind, spec: Json) -> None:
    """Creates an object that affects nothing, and waits for the controller to write its status."""
    expected = f"{ADD_ONS[add_on].title} to report on a new {kind.name}"
    metadata = {"name": f"sched-probe-{context.suffix}"} | ({"namespace": context.namespace} if kind.namespaced else {})
    try:
        probe = context.create(kind, metadata, spec=spec)
    except ApiError as error:
        if "failed calling webhook" not in error.message:
            raise
        raise Failure(expected, f"{error.message} ({dead(add_on)})") from None

    def look() -> None:
        if not dig(context.client.find(kind, name_of(probe), namespace_of(probe)), "status"):
            raise NotYet(expected, f"no status ({dead(add_on)})")

    context.waiter.until(look)
    context.client.delete(probe)
