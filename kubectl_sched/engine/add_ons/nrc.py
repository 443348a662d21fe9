"""The Node Readiness Controller: a scenario's rules select only its own simulated nodes."""

from kubectl_sched.engine.add_ons.add_on import AddOn
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.verb import Rights
from kubectl_sched.nodes import marks
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, branch, entries, mapping
from kubectl_sched.scenario.format.file import Scenario

_RULE = Kind("readiness.node.x-k8s.io/v1alpha1", "NodeReadinessRule", "nodereadinessrules", False)


class NodeReadinessController(AddOn):
    def rights(self, scenario: Scenario) -> Rights:
        yield _RULE, "create get patch delete"

    def probe(self, context: ScenarioContext) -> None:
        for_no_node = {
            "nodeSelector": {"matchLabels": {marks.PROBE: context.suffix}},
            "conditions": [{"type": "example.com/Probe", "requiredStatus": "True"}],
            "taint": {"key": f"readiness.k8s.io/probe-{context.suffix}", "effect": "NoSchedule"},
            "enforcementMode": "continuous",
        }
        self.require_status(context, _RULE, for_no_node)

    def confine(self, context: ScenarioContext, obj: Json) -> None:
        if obj["kind"] == _RULE.name:
            selector = branch(obj, "spec", "nodeSelector")
            labels = {context.node_set.key(key): value for key, value in mapping(selector, "matchLabels").items()}
            # No real node has this label.
            selector["matchLabels"] = labels | {marks.SCENARIO: context.suffix}
            for requirement in entries(selector, "matchExpressions"):
                requirement["key"] = context.node_set.key(str(requirement.get("key")))


NODE_READINESS_CONTROLLER = NodeReadinessController(
    name="nrc",
    title="the Node Readiness Controller",
    image="node-readiness-controller",
    api=_RULE,
    confined_kinds=(_RULE.name,),
)
