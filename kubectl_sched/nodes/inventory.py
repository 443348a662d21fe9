"""The little that a run remembers about each of a cluster's own nodes."""

from kubectl_sched.kube.client import Client
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.pause_image import telling_images
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, condition, dig, entries, is_terminating, mapping
from kubectl_sched.rules.taints import UNSCHEDULABLE, is_drain_taint

_TIMES = ("creationTimestamp", "deletionTimestamp")
_SYSTEM = ("operatingSystem", "osImage", "kubeletVersion")


def take_inventory(client: Client) -> list[Json]:
    return [slim(node) for node in client.list_all(kinds.NODE, labels=f"!{marks.RUN}")]


def as_before_its_drain(node: Json) -> Json:
    """The node without the marks by which an autoscaler or a deletion shows that it is being replaced."""
    taints = entries(node, "spec", "taints")
    if not is_terminating(node) and not any(map(is_drain_taint, taints)):
        return node
    lasting = [taint for taint in taints if not is_drain_taint(taint) and taint["key"] != UNSCHEDULABLE]
    return node | {"metadata": node["metadata"] | {"deletionTimestamp": None}, "spec": {"taints": lasting}}


def slim(node: Json) -> Json:
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {key: dig(node, "metadata", key) for key in ("name", "uid", "labels", *_TIMES)},
        "spec": {key: dig(node, "spec", key) for key in ("taints", "unschedulable")},
        "status": {
            "allocatable": mapping(node, "status", "allocatable"),
            "conditions": [{"type": "Ready", "status": condition(node, "Ready").get("status")}],
            "nodeInfo": {key: dig(node, "status", "nodeInfo", key) for key in _SYSTEM},
            "images": [{"names": [name]} for name in telling_images(node)],
        },
    }
