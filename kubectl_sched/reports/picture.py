"""A result's nodes and pods, arranged to be drawn."""

from dataclasses import dataclass, field

from kubectl_sched.results import Evidence, NodeEvidence, PodEvidence

_MOST = 200


@dataclass
class Picture:
    zones: dict[str, list[NodeEvidence]] = field(default_factory=dict)
    pods_on: dict[str, list[PodEvidence]] = field(default_factory=dict)
    unplaced: dict[tuple[str, ...], list[PodEvidence]] = field(default_factory=dict)  # by their causes


def picture_of(evidence: Evidence) -> Picture:
    picture = Picture()
    for node in sorted(evidence.get("nodes", [])[:_MOST], key=lambda each: each["zone"]):
        picture.zones.setdefault(f"Zone {node['zone']}" if node["zone"] else "No zone", []).append(node)
        picture.pods_on[node["name"]] = []
    for pod in evidence.get("pods", [])[:_MOST]:
        if not (host := pod["node"]):
            picture.unplaced.setdefault(tuple(pod["causes"][:_MOST]), []).append(pod)
            continue
        if host not in picture.pods_on:
            other = NodeEvidence(name=host, alias=host, zone="", taints=[], devices={})
            picture.zones.setdefault("Other nodes", []).append(other)
        picture.pods_on.setdefault(host, []).append(pod)
    return picture
