"""The kubelet's own look at a pod that no scheduler placed."""

from collections.abc import Collection

from kubectl_sched.rules import pods
from kubectl_sched.rules.objects import Json, mapping
from kubectl_sched.rules.selectors import accepts_node


def rejection(pod: Json, node: Json, neighbours: Collection[Json]) -> Json | None:
    """The status that a kubelet gives a pod that it refuses."""
    spec, free = mapping(pod, "spec"), pods.free_on(node, neighbours)
    for resource, amount in pods.requests_of(spec).items():
        # A kubelet ignores an extended resource that its node does not list at all.
        ignored = pods.is_device(resource) and resource not in pods.allocatable(node)
        if amount and not ignored and amount > free.get(resource, 0):
            return _rejected(f"OutOf{resource}", f"Node didn't have enough resource: {resource}")
    if not accepts_node(spec, node):
        return _rejected("NodeAffinity", "Predicate NodeAffinity failed")
    taken = [port for each in neighbours for port in pods.host_ports(mapping(each, "spec"))]
    if any(port.clashes_with(other) for port in pods.host_ports(spec) for other in taken):
        return _rejected("NodePorts", "Predicate NodePorts failed")
    return None


def _rejected(reason: str, why: str) -> Json:
    return {"phase": "Failed", "reason": reason, "message": f"Pod was rejected: {why}"}
