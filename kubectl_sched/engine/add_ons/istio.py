"""Istio: a scenario's DestinationRules are seen only in its own namespace."""

from kubectl_sched.engine.add_ons.add_on import AddOn
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.verb import Rights
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, branch, dig, name_of, namespace_of
from kubectl_sched.scenario.format.file import Scenario

_RULE = kinds.Kind("networking.istio.io/v1", "DestinationRule", "destinationrules")


class Istio(AddOn):
    def rights(self, scenario: Scenario) -> Rights:
        yield _RULE, "create get patch delete"
        yield kinds.DEPLOYMENT, "get list"

    def probe(self, context: ScenarioContext) -> None:
        """istiod writes no status by default, so its Deployment has to speak for it."""
        deployment = self.deployment(context.run)
        if deployment and not dig(deployment, "status", "availableReplicas"):
            expected = f"the Deployment {namespace_of(deployment)}/{name_of(deployment)} to be available"
            raise Failure(expected, f"no available pod ({self.seems_dead})")

    def confine(self, context: ScenarioContext, obj: Json) -> None:
        if obj["kind"] == _RULE.name:
            branch(obj, "spec")["exportTo"] = ["."]


ISTIO = Istio(name="istio", title="Istio", image="pilot", api=_RULE, confined_kinds=(_RULE.name,))
