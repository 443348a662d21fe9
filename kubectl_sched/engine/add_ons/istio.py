"""Istio: a scenario's DestinationRules are seen only in its own namespace."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kubectl_sched.engine.add_ons.detection import installation_of
from kubectl_sched.engine.add_ons.liveness import dead
from kubectl_sched.engine.add_ons.support import BaseSupport
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, branch, dig
from kubectl_sched.scenario.format.file import Scenario

if TYPE_CHECKING:
    from kubectl_sched.engine.context import ScenarioContext

_RULE = kinds.Kind("networking.istio.io/v1", "DestinationRule", "destinationrules")


class Support(BaseSupport):
    def rights(self, scenario: Scenario) -> Iterator[tuple[kinds.Kind, str]]:
        yield _RULE, "create get patch delete"
        yield kinds.DEPLOYMENT, "get list"

    def probe(self, context: "ScenarioContext") -> None:
        """istiod writes no status by default, so its Deployment has to speak for it."""
        if where := installation_of(context.run, "istio").get("deployment"):
            deployment = context.client.find(kinds.DEPLOYMENT, *reversed(where.split("/")))
            if not dig(deployment, "status", "availableReplicas"):
                raise Failure(f"the Deployment {where} to be available", f"no available pod ({dead('istio')})")

    def confine(self, context: "ScenarioContext", obj: Json) -> None:
        if obj["kind"] == _RULE.name:
            branch(obj, "spec")["exportTo"] = ["."]
