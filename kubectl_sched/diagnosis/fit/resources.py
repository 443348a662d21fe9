"""What a pod asks of a node's resources, against what is free there."""

from fractions import Fraction

from kubectl_sched.diagnosis.fit.near_miss import near_key
from kubectl_sched.diagnosis.fit.obstacle import FAR, SLIP, USUAL, Obstacle
from kubectl_sched.rules import pods
from kubectl_sched.rules.node_filter import NodeFilter
from kubectl_sched.rules.objects import Json, dig, entries, mapping, name_of, namespace_of
from kubectl_sched.rules.quantities import format_quantity
from kubectl_sched.scenario.format.values import INSUFFICIENT
from kubectl_sched.state.view import ClusterView
from kubectl_sched.text import some


class Shortages:
    def __init__(self, node_filter: NodeFilter, view: ClusterView) -> None:
        self._spec, self._requests, self._view = node_filter.spec, node_filter.requests, view

    def obstacle(self, node: Json, resource: str) -> Obstacle:
        wanted, whole = self._requests[resource], pods.allocatable(node).get(resource, Fraction())
        available = max(self._view.free[name_of(node)].get(resource, Fraction()), Fraction())
        asked, left, size = (format_quantity(resource, each) for each in (wanted, available, whole))
        if resource == "pods":
            text = f"too many pods: the node's limit of {size} pods is reached"
            return Obstacle(INSUFFICIENT + resource, text, "add a node, or raise the kubelet's maxPods")
        if whole:
            has, effort = f"{left} of {size} is free", SLIP + float(1 - available / wanted) / 2
        else:
            kin = _kin(resource, node)
            has, effort = _absence(resource, kin, node), USUAL if kin else FAR
        fix = f"request at most {left} {resource}, or add capacity" if available else f"add or free {resource}"
        text = f"the pod requests {asked} {resource}{self._shares(resource)}; {has}"
        return Obstacle(INSUFFICIENT + resource, text, fix, effort)

    def _shares(self, resource: str) -> str:
        """Who asks for what, when the sum is not one container's."""
        roles = [("container", each) for each in entries(self._spec, "containers")]
        for each in entries(self._spec, "initContainers"):
            roles.append(("sidecar" if pods.is_sidecar(each) else "init container", each))
        parts = [
            f"{role} {container.get('name')} {format_quantity(resource, amount)}"
            for role, container in roles
            if (amount := pods.container_requests(container).get(resource))
        ]
        if shared := dig(self._spec, "resources", "requests", resource):
            parts = [f"pod-level request {shared}"]
        if overhead := dig(self._spec, "overhead", resource):
            parts.append(f"overhead of RuntimeClass {self._spec.get('runtimeClassName')} {overhead}")
        return f" ({', '.join(parts)})" if len(parts) > 1 or (parts and not parts[0].startswith("container")) else ""

    def holders(self, node: str, resource: str) -> str:
        """The pods that have most of a resource, and whether this one outranks them."""
        held = [
            (amount, other)
            for other in self._view.pods_on[node]
            if (amount := pods.requests_of(other["spec"]).get(resource))
        ]
        held.sort(key=lambda each: (-each[0], name_of(each[1])))
        own = self._spec.get("priority") or 0
        ranked = own or any(dig(other, "spec", "priority") for _, other in held)
        listed = some(
            (
                f"{namespace_of(other)}/{name_of(other)} {format_quantity(resource, amount)}"
                + (f" ({pods.rank_of(other['spec'])})" if ranked else "")
                for amount, other in held
            ),
            3,
        )
        rule = f"; this pod ({pods.rank_of(self._spec)}) can preempt only lower priorities" if ranked else ""
        return f"on {node}, {resource} is held by {listed}{rule}" if held else ""


def _absence(resource: str, kin: str | None, node: Json) -> str:
    if capacity := pods.amounts(mapping(node, "status", "capacity")).get(resource):
        return f"none of the node's capacity of {format_quantity(resource, capacity)} is allocatable"
    if kin:
        return f"the node advertises none, but has {format_quantity(kin, pods.allocatable(node)[kin])} {kin}"
    return "the node advertises none"


def _kin(resource: str, node: Json) -> str | None:
    """A resource of the node that is spelled almost alike, or is the same vendor's, as a MIG profile is."""
    offered = sorted(name for name, amount in pods.allocatable(node).items() if amount)
    family = resource.partition("/" if "/" in resource else "-")[0]
    return near_key(resource, offered) or next((name for name in offered if name.startswith(family)), None)
