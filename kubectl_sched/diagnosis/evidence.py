"""Where pods ended up, as the data that a report draws. Scenarios and rehearsals both record it."""

from collections.abc import Callable

from kubectl_sched.nodes import marks
from kubectl_sched.results import Evidence, NodeEvidence, PodEvidence
from kubectl_sched.rules.objects import ZONE, Json, entries, labels_of, mapping, name_of
from kubectl_sched.rules.owners import Key, template_key
from kubectl_sched.rules.pods import is_active, is_device, node_of, state_of
from kubectl_sched.rules.taints import format_taint


def placement_evidence(
    nodes: list[Json],
    pods: list[Json],
    causes_of: Callable[[Json], list[str]],
    *,
    most: int,
    aliases: dict[str, str] | None = None,
    zone_key: str = ZONE,
) -> Evidence:
    """Of more pods and nodes than `most`, it keeps the unplaced pods and the nodes that hold pods first."""
    pods = sorted(pods, key=lambda pod: (bool(node_of(pod)), name_of(pod)))[:most]
    if len(nodes) > most:
        holders = set(map(node_of, pods))
        nodes = sorted(nodes, key=lambda node: name_of(node) not in holders)[:most]
    causes: dict[Key, list[str]] = {}

    def of_pod(pod: Json) -> PodEvidence:
        state = "pending" if state_of(pod) == "unschedulable" else state_of(pod)
        evidence = PodEvidence(name=name_of(pod), state=state, node=node_of(pod), causes=[])
        if is_active(pod) and not node_of(pod):
            if (key := template_key(pod)) not in causes:
                causes[key] = causes_of(pod)
            evidence["causes"] = causes[key]
        return evidence

    def of_node(node: Json) -> NodeEvidence:
        return NodeEvidence(
            name=name_of(node),
            alias=(aliases or {}).get(name_of(node), name_of(node)),
            zone=labels_of(node).get(zone_key, ""),
            taints=[format_taint(each) for each in entries(node, "spec", "taints") if each["key"] != marks.SCENARIO],
            devices={key: amount for key, amount in mapping(node, "status", "allocatable").items() if is_device(key)},
        )

    return Evidence(nodes=list(map(of_node, nodes)), pods=list(map(of_pod, pods)))
