"""What a pod asks of a node's resources, against what is free there."""

from collections.abc import Iterator
from fractions import Fraction

from kubectl_sched.diagnosis.fit.near_miss import near_key
from kubectl_sched.diagnosis.fit.obstacle import FAR, SLIP, USUAL, Obstacle
from kubectl_sched.rules import pods
from kubectl_sched.rules.objects import Json, dig, entries, mapping, name_of, namespace_of
from kubectl_sched.rules.quantities import format_quantity
from kubectl_sched.scenario.format.values import INSUFFICIENT
from kubectl_sched.state.view import ClusterView
from kubectl_sched.text import some


class Shortages:
    def __init__(self, pod: Json, view: ClusterView) -> None:
        self._spec, self._view = mapping(pod, "spec"), view
        self._requests = pods.requests_of(self._spec)

    def obstacles(self, node: Json) -> Iterator[Obstacle]:
        free, whole = self._view.free[name_of(node)], pods.allocatable(node)
        for resource, wanted in self._requests.items():
            available = max(free.get(resource, Fraction()), Fraction())
            if wanted <= available:
                continue
            asked, left, size = (
                format_quantity(resource, each) for each in (wanted, available, whole.get(resource, Fraction()))
            )
            if resource == "pods":
                text = f"too many pods: the node's limit of {size} pods is reached"
                yield Obstacle(INSUFFICIENT + resource, text, "add a node, or raise the kubelet's maxPods")
                continue
            kin = None if whole.get(resource) else _kin(resource, node)
            has = f"{left} of {size} is free" if whole.get(resource) else _absence(resource, kin, node)
            fix = f"request at most {left} {resource}, or add capacity" if available else f"add or free {resource}"
            text = f"it wants {asked} {resource}{self._shares(resource)}; {has}"
            lacking = float(1 - available / wanted)
            effort = SLIP + lacking / 2 if whole.get(resource) else USUAL if kin else FAR
            yield Obstacle(INSUFFICIENT + resource, text, fix, effort)

    def _shares(self, resource: str) -> str:
        """Who asks for what, when the sum is not one container's."""
        parts = [
            f"{role} {container.get('name')} {format_quantity(resource, amount)}"
            for field in ("containers", "initContainers")
            for container in entries(self._spec, field)
            for role in [
                "container" if field == "containers" else "sidecar" if pods.is_sidecar(container) else "init container"
            ]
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
