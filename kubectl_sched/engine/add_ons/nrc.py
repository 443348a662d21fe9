"""The Node Readiness Controller: a scenario's rules select only its own simulated nodes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kubectl_sched.engine.add_ons.liveness import require_status
from kubectl_sched.engine.add_ons.support import BaseSupport
from kubectl_sched.nodes import marks
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, branch, entries, mapping
from kubectl_sched.scenario.format.file import Scenario

if TYPE_CHECKING:
    from kubectl_sched.engine.context import ScenarioContext

_RULE = Kind("readiness.node.x-k8s.io/v1alpha1", "NodeReadinessRule", "nodereadinessrules", False)


class Support(BaseSupport):
    def rights(self, scenario: Scenario) -> Iterator[tuple[Kind, str]]:
        yield _RULE, "create get patch delete"

    def probe(self, context: "ScenarioContext") -> None:
        for_no_node = {
            "nodeSelector": {"matchLabels": {marks.PROBE: context.suffix}},
            "conditions": [{"type": "example.com/Probe", "requiredStatus": "True"}],
            "taint": {"key": f"readiness.k8s.io/probe-{context.suffix}", "effect": "NoSchedule"},
            "enforcementMode": "continuous",
        }
        require_status(context, "nrc", _RULE, for_no_node)

    def confine(self, context: "ScenarioContext", obj: Json) -> None:
        if obj["kind"] == _RULE.name:
            selector = branch(obj, "spec", "nodeSelector")
            labels = {context.node_set.key(key): value for key, value in mapping(selector, "matchLabels").items()}
            # No real node has this label.
            selector["matchLabels"] = labels | {marks.SCENARIO: context.suffix}
            for requirement in entries(selector, "matchExpressions"):
                requirement["key"] = context.node_set.key(str(requirement.get("key")))
