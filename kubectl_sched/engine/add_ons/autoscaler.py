"""Cluster Autoscaler: it resizes groups for the whole cluster, so its scenarios are for a sandbox."""

from typing import TYPE_CHECKING

from kubectl_sched.engine.add_ons.support import BaseSupport
from kubectl_sched.outcomes import Skip
from kubectl_sched.rules.objects import Json, pod_templates
from kubectl_sched.rules.selectors import REQUIRED, required_terms
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario

if TYPE_CHECKING:
    from kubectl_sched.engine.context import ScenarioContext


class Support(BaseSupport):
    def check(self, run: RunContext, scenario: Scenario) -> None:
        if run.among_tenants:
            raise Skip("runs only with --sandbox: the nodes launched for it could be neither limited nor removed")

    def confine(self, context: "ScenarioContext", obj: Json) -> None:
        """Lifts the fence, which names only nodes that exist already."""
        for spec in (template["spec"] for template in pod_templates(obj)):
            terms = [term for term in required_terms(spec) or [] if term.get("matchExpressions")]
            affinity = spec["affinity"]["nodeAffinity"]
            del affinity[REQUIRED]
            if terms:
                affinity[REQUIRED] = {"nodeSelectorTerms": [{"matchExpressions": t["matchExpressions"]} for t in terms]}
