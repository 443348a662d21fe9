"""The kubelet's own look at a pod that no scheduler placed."""

from collections.abc import Collection

from kubectl_sched.rules.node_filter import NodeFilter
from kubectl_sched.rules.objects import Json, mapping


def rejection(pod: Json, node: Json, neighbours: Collection[Json]) -> Json | None:
    """The status that a kubelet gives a pod that it refuses."""
    node_filter = NodeFilter(mapping(pod, "spec"))
    if short := node_filter.kubelet_shortages(node, neighbours):
        return _rejected(f"OutOf{short[0]}", f"Node didn't have enough resource: {short[0]}")
    if not node_filter.selects(node):
        return _rejected("NodeAffinity", "Predicate NodeAffinity failed")
    if any(node_filter.port_clashes(neighbours)):
        return _rejected("NodePorts", "Predicate NodePorts failed")
    return None


def _rejected(reason: str, why: str) -> Json:
    return {"phase": "Failed", "reason": reason, "message": f"Pod was rejected: {why}"}
