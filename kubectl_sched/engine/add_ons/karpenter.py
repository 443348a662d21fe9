"""Karpenter: a scenario's NodePools serve only its own pods, within a ceiling, and go with it."""

import contextlib
import re
from collections.abc import Iterator

from kubectl_sched.engine.add_ons.add_on import AddOn
from kubectl_sched.engine.add_ons.node_class import CLASS_KINDS, node_class_of
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.verb import Rights
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import ApiError
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.provisioned import INSTANCE_SECONDS, NODE_CLAIM, NODE_POOL
from kubectl_sched.outcomes import NotYet, Skip
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, branch, condition, dig, entries, holds, mapping, name_of
from kubectl_sched.rules.pods import node_of
from kubectl_sched.rules.quantities import parse_quantity
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.node_pools import PROVIDER_PREFIX, is_pool
from kubectl_sched.scenario.runs_on import runs_on
from kubectl_sched.text import counted, one_line, some

_STEPS_OF_A_LAUNCH = ("Launched", "Registered", "Initialized")
_LONGEST_DRAIN = "2m"  # so that no pod can keep an instance running once its pool is deleted
_AUTO_MODE_EXPIRY = "336h"  # Auto Mode refuses more than 21 days with the drain, and Karpenter's default is 30.
_EVENT_SOURCES = ("karpenter", "eks-auto-mode/compute")


class Karpenter(AddOn):
    def check(self, run: RunContext, scenario: Scenario) -> None:
        super().check(run, scenario)
        if scenario.provisions and not run.settings.allow_scale_up:
            raise Skip("NodePools can launch instances; add --allow-scale-up, and --dry-run to see how many")
        node_class = node_class_of(run)
        if not scenario.provisions:
            return
        if not node_class.is_simulated and (reason := runs_on(scenario).simulation):
            raise Skip(f"{node_class} launches real nodes, and the scenario {reason}")
        if node_class.is_simulated and scenario.file.requires.kubelet:
            raise Skip(f"needs real instances, and {node_class} launches simulated ones")
        if len(scenario.pool_zones) > len(node_class.zones):
            wanted = counted(len(scenario.pool_zones), "zone")
            raise Skip(f"needs {wanted}, and {node_class} is known to reach {some(node_class.zones) or 'none'}")
        if any(dig(pool, "spec", "replicas") is not None for pool in scenario.pools) and _lacks_static_pools(run):
            raise Skip("needs Karpenter's feature gate StaticCapacity, which is off here")

    def plan(self, run: RunContext, scenario: Scenario) -> Iterator[str]:
        node_class = node_class_of(run)
        yield "creates: a NodePool with a limit of 0 CPUs, to see that Karpenter answers"
        ceilings: dict[str, Json] = {}
        for pool in scenario.pools:
            ceiling = ceilings.setdefault(name_of(pool), {})
            for resource, limit in mapping(pool, "spec", "limits").items():
                with contextlib.suppress(ValueError):
                    ceiling[resource] = max(limit, ceiling.get(resource, limit), key=parse_quantity)
        what = "simulated nodes" if node_class.is_simulated else "real instances"
        for name, ceiling in ceilings.items():
            limits = ", ".join(f"{resource}={limit}" for resource, limit in ceiling.items())
            yield f"launches {what} of {node_class} in nodepool/{name}, up to {limits}"

    def rights(self, scenario: Scenario) -> Rights:
        yield NODE_POOL, "create get list delete"
        yield from ((kind, "list") for kind in CLASS_KINDS)
        if scenario.provisions:
            yield NODE_POOL, "patch"
            yield NODE_CLAIM, "list delete"
            yield kinds.NODE, "watch"

    def prepare(self, context: ScenarioContext) -> None:
        node_class = node_class_of(context.run)
        zones = zip(context.scenario.pool_zones, node_class.zones, strict=False)
        context.renderer.values |= {f"zone.{symbol}": zone for symbol, zone in zones}
        context.renderer.values[PROVIDER_PREFIX] = node_class.group
        probe: Json = {"apiVersion": NODE_POOL.api_version, "kind": NODE_POOL.name, "spec": {"limits": {"cpu": 0}}}
        self.confine(context, probe)
        created = context.create(NODE_POOL, {"name": f"sched-probe-{context.suffix}"}, spec=probe["spec"])
        _await_ready(context, created)
        context.client.delete(created)
        if context.scenario.provisions and not node_class.is_simulated:
            context.patience = max(context.patience, INSTANCE_SECONDS)

    def confine(self, context: ScenarioContext, obj: Json) -> None:
        if not is_pool(obj):
            return
        metadata, spec = branch(obj, "spec", "template", "metadata"), branch(obj, "spec", "template", "spec")
        metadata["labels"] = mapping(metadata, "labels") | context.labels | {marks.POOL: context.suffix}
        own_taint = {"key": marks.SCENARIO, "value": context.suffix, "effect": "NoSchedule"}
        spec["taints"] = [*entries(spec, "taints"), own_taint]
        if spec.setdefault("nodeClassRef", node_class_of(context.run).reference) is None:
            del spec["nodeClassRef"]
        spec.setdefault("requirements", [])
        spec.setdefault("terminationGracePeriod", _LONGEST_DRAIN)
        if node_class_of(context.run).is_auto_mode:
            spec.setdefault("expireAfter", _AUTO_MODE_EXPIRY)
        # Karpenter's default would move pods about while a scenario on something else counts them.
        branch(obj, "spec", "disruption").setdefault("consolidateAfter", "Never")

    def await_written(self, context: ScenarioContext, obj: Json) -> None:
        """Karpenter passes over a pool that is not ready, and would blame the pods."""
        if is_pool(obj):
            _await_ready(context, obj)

    def explain(self, context: ScenarioContext) -> Iterator[str]:
        if not context.provisioned:
            return
        for claim in context.client.list_all(NODE_CLAIM, labels=f"{marks.POOL}={context.suffix}"):
            if unmet := next((step for step in _STEPS_OF_A_LAUNCH if not holds(claim, step)), ""):
                why = condition(claim, unmet).get("message", "Karpenter has not said why")
                yield f"The NodeClaim {name_of(claim)} is not {unmet.lower()}: {why}"
        unplaced = {name_of(pod) for pod in context.pod_history.pods() if not node_of(pod)}
        for event in context.client.list_all(kinds.EVENT, context.namespace, fields="reason=FailedScheduling"):
            if is_from_karpenter(event) and event["involvedObject"]["name"] in unplaced:
                yield f"Karpenter says of {event['involvedObject']['name']}: {one_line(event['message'], 1000)}"

    def tear_down(self, context: ScenarioContext) -> None:
        """Karpenter then drains and ends the nodes. The sweep at the end of the run waits for that."""
        pools = list(filter(is_pool, context.attempted))
        budgets = [
            each for each in context.attempted if each["kind"] == kinds.BUDGET.name and context.scenario.provisions
        ]
        for obj in pools + budgets:
            with contextlib.suppress(ApiError):
                context.client.delete(obj)


def is_from_karpenter(event: Json) -> bool:
    """An event that was written through events.k8s.io has no source."""
    return (dig(event, "source", "component") or event.get("reportingComponent")) in _EVENT_SOURCES


def _await_ready(context: ScenarioContext, pool: Json) -> None:
    def look() -> None:
        now = context.client.find(NODE_POOL, name_of(pool)) or {}
        ready = condition(now, "Ready")
        generation = dig(now, "metadata", "generation")
        if not ready or ready.get("observedGeneration", generation) != generation:
            raise NotYet(f"Karpenter to report on nodepool/{name_of(pool)}", f"no answer ({KARPENTER.seems_dead})")
        if condition(now, "NodeClassReady").get("status") == "False":
            said = condition(now, "NodeClassReady").get("message")
            raise NoVerdictError(f"{node_class_of(context.run)} is not ready: {said}")
        if not holds(now, "Ready"):
            conditions = entries(now, "status", "conditions")
            said = "; ".join(each["message"] for each in conditions if each.get("message"))
            raise NotYet(f"nodepool/{name_of(pool)} to be ready", said, final=ready.get("status") == "False")

    context.waiter.until(look)


def _lacks_static_pools(run: RunContext) -> bool:
    """False where the controller's settings cannot be read."""
    with contextlib.suppress(ApiError):
        if deployment := KARPENTER.deployment(run):
            containers = entries(deployment, "spec", "template", "spec", "containers")
            return all(is_gate_off(each, "StaticCapacity") for each in containers)
    return False


def is_gate_off(container: Json, gate: str) -> bool:
    """For a gate that is off by default. False if the gates may come from a ConfigMap or a Secret."""
    words = [*container.get("command", []), *container.get("args", [])]
    flags = re.findall(r"--?feature-gates[=\n](.*)", "\n".join(words))
    variables = [each for each in entries(container, "env") if each["name"] == "FEATURE_GATES"]
    if flags:
        gates = flags[-1]
    elif variables and "valueFrom" not in variables[-1]:
        gates = variables[-1].get("value", "")
    else:
        return not variables and not container.get("envFrom")
    return not re.search(rf"\b{gate} *= *(?i:true|t|1)\b", gates)


KARPENTER = Karpenter(
    name="karpenter", title="Karpenter", image="karpenter", api=NODE_POOL, confined_kinds=(NODE_POOL.name,)
)
