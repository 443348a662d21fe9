"""--lose-zone: what comes back, and what does not?"""

from collections import defaultdict
from collections.abc import Iterator

from kubectl_sched.diagnosis.explain_drain import is_drained_off
from kubectl_sched.errors import InputError
from kubectl_sched.kube.client import STRATEGIC
from kubectl_sched.nodes.simulated import node_condition
from kubectl_sched.rehearsal.aftermath import Aftermath
from kubectl_sched.rehearsal.copy.cluster_copy import ClusterCopy
from kubectl_sched.rehearsal.copy.settle import pass_scheduler, wait_until_settled
from kubectl_sched.results import Result
from kubectl_sched.rules.objects import ZONE, Json, controller_of, entries, labels_of, name_of
from kubectl_sched.rules.owners import Key, owner_key, title_of
from kubectl_sched.rules.pods import is_healthy, node_of
from kubectl_sched.rules.taints import UNREACHABLE
from kubectl_sched.text import counted, shorten, some, suggest

TOPIC = "zone-loss"


def nodes_in_zone(zone: str, nodes: list[Json]) -> list[str]:
    if found := sorted(name_of(node) for node in nodes if labels_of(node).get(ZONE) == zone):
        return found
    zones = sorted(set(filter(None, (labels_of(node).get(ZONE) for node in nodes))))
    hint = suggest(zone, zones) or f"; the zones are {some(zones, 10) or 'none'}"
    raise InputError(f"--lose-zone: no node is in '{shorten(zone, 63)}'{hint}")


def rehearse_zone_loss(copy: ClusterCopy, zone: str, nodes: list[str]) -> Iterator[Result]:
    """The Node objects stay, unreachable, as in a real outage; so their zone still counts in a spread."""
    aftermath = Aftermath(copy)
    for name in nodes:
        node = copy.client.patch(
            copy.nodes[name],
            {"status": {"conditions": [node_condition("Ready", "Unknown")]}},
            subresource="status",
            content_type=STRATEGIC,
        ).body
        taints = [
            each
            for each in entries(node, "spec", "taints")
            if (each["key"], each["effect"]) != (UNREACHABLE, "NoSchedule")
        ]
        copy.client.patch(node, {"spec": {"taints": [*taints, {"key": UNREACHABLE, "effect": "NoSchedule"}]}})
    pass_scheduler(copy, nodes[-1])
    wait_until_settled(copy)
    lost: dict[Key, list[Json]] = defaultdict(list)
    for pod in aftermath.before:
        if node_of(pod) in nodes and is_drained_off(pod):
            lost[owner_key(pod)].append(pod)
            copy.client.delete(pod, force=True)
            copy.await_departure(pod)
    wait_until_settled(copy)
    for key in sorted(lost):
        yield _result(aftermath, zone, key, lost[key])
    if not lost:
        claim = f"Nothing is lost with {zone}."
        summary = f"no pod would have to move from the zone's {counted(len(nodes), 'node')}"
        yield aftermath.result(TOPIC, zone, claim, failed=False, summary=summary, lines=[], warnings=[], pods=[])


def _result(aftermath: Aftermath, zone: str, key: Key, lost: list[Json]) -> Result:
    pods, short = aftermath.active_pods(key), aftermath.shortfall(key)
    survivors = sum(map(is_healthy, aftermath.before_of[key])) - sum(map(is_healthy, lost))
    warnings = aftermath.preemptions(pods)
    if not survivors and not short:
        warnings.append(f"all the workload's Ready pods are in {zone}, so it is down until they are replaced")
    if key[1] == "StatefulSet":
        warnings.append("a StatefulSet's pod is replaced only once the pod or its Node is deleted")
    lines = []
    if short:
        lines = aftermath.why(key) if controller_of(lost[0]) else ["The pod has no controller to replace it."]
    summary = f"{len(lost) - min(short, len(lost))} of {counted(len(lost), 'lost pod')} come back"
    claim = f"{title_of(key)} comes back in full after the loss of {zone}."
    return aftermath.result(
        TOPIC, title_of(key), claim, failed=bool(short), summary=summary, lines=lines, warnings=warnings, pods=pods
    )
