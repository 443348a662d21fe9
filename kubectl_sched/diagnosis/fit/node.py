"""Everything that keeps one pod off one node, in the order in which the scheduler checks."""

from collections.abc import Iterator

from kubectl_sched.diagnosis.fit.devices import Devices
from kubectl_sched.diagnosis.fit.near_miss import is_near_miss, label_gap, toleration_gap
from kubectl_sched.diagnosis.fit.obstacle import DELIBERATE, SLIP, Obstacle
from kubectl_sched.diagnosis.fit.pod_affinity import Neighbours
from kubectl_sched.diagnosis.fit.resources import Shortages
from kubectl_sched.diagnosis.fit.spread import Spreads
from kubectl_sched.diagnosis.fit.volumes import volume_obstacles
from kubectl_sched.rules import selectors
from kubectl_sched.rules.node_filter import NodeFilter
from kubectl_sched.rules.objects import Json, dig, labels_of, mapping, name_of
from kubectl_sched.rules.taints import UNSCHEDULABLE, evicting, format_taint, repelling, tolerates_cordon
from kubectl_sched.state.view import ClusterView

# The scheduler plugin that enforces each cause; a shortage is NodeResourcesFit's.
PLUGINS = {
    "cordoned": "NodeUnschedulable",
    "taint": "TaintToleration",
    "node-affinity": "NodeAffinity",
    "ports": "NodePorts",
    "volume": "VolumeBinding",
    "topology-spread": "PodTopologySpread",
    "pod-affinity": "InterPodAffinity",
    "pod-anti-affinity": "InterPodAffinity",
}


def unselected(spec: Json, node: Json) -> Iterator[Obstacle]:
    labels = labels_of(node)
    wanted = selectors.equalities(mapping(spec, "nodeSelector"))
    unmet = [("nodeSelector", each) for each in wanted if not selectors.meets(each, labels)]
    terms = selectors.required_terms(spec)
    if terms is not None and not selectors.any_term_matches(terms, node):
        gaps = [selectors.unmet_in_term(term, node) for term in terms if not selectors.is_empty_term(term)]
        closest = min(
            gaps, key=lambda gap: (any(each.get("key") == "metadata.name" for each in gap), len(gap)), default=None
        )
        if closest is None:
            yield Obstacle("node-affinity", "the required node affinity has only empty terms", "remove those terms")
        unmet += [("node affinity", each) for each in closest or []]
    for source, requirement in unmet:
        by_name = requirement.get("key") == "metadata.name"
        gap = "this is another node" if by_name else label_gap(requirement, labels)
        rule = selectors.describe(requirement)
        effort = SLIP if is_near_miss(requirement, labels) else DELIBERATE
        fix = f"correct or remove {rule} in the {source}"
        yield Obstacle("node-affinity", f"the pod does not match: its {source} needs {rule}; {gap}", fix, effort)


class Fit:
    def __init__(self, pod: Json, view: ClusterView) -> None:
        self._pod, self._spec, self._view = pod, mapping(pod, "spec"), view
        self._filter = NodeFilter(self._spec)
        self.shortages, self.devices = Shortages(self._filter, view), Devices(pod, view)
        self._spreads = Spreads(pod, view)
        self._neighbours = Neighbours(pod, view)

    def obstacles(self, node: Json) -> list[Obstacle]:
        return [
            *self.repelled_by(node),
            *unselected(self._spec, node),
            *self._ports(node),
            *(self.shortages.obstacle(node, each) for each in self._filter.shortages(self._view.free[name_of(node)])),
            *volume_obstacles(self._pod, node, self._view),
            *self._spreads.obstacles(node),
            *self._neighbours.obstacles(node),
            *self.devices.obstacles(node),
        ]

    def kubelet_obstacles(self, node: Json) -> list[Obstacle]:
        """For a pod that names its node. Only a NoExecute taint bears on such a pod."""
        short = self._filter.kubelet_shortages(node, self._view.pods_on[name_of(node)])
        return [
            *self.repelled_by({"spec": {"taints": evicting(node)}}),
            *unselected(self._spec, node),
            *self._ports(node),
            *(self.shortages.obstacle(node, resource) for resource in short),
        ]

    def repelled_by(self, node: Json) -> Iterator[Obstacle]:
        cordoned = dig(node, "spec", "unschedulable")
        if cordoned and not tolerates_cordon(self._filter.tolerations):
            yield Obstacle("cordoned", "the node is cordoned", "uncordon the node")
        for taint in self._filter.untolerated(repelling(node)):
            if not (cordoned and taint["key"] == UNSCHEDULABLE):
                gap = toleration_gap(taint, self._filter.tolerations)
                text = f"the pod does not tolerate the taint {format_taint(taint)}" + (f"; {gap}" if gap else "")
                fix = f"add the toleration {{key: {taint['key']}, operator: Exists, effect: {taint['effect']}}}"
                yield Obstacle("taint", text, fix, SLIP if gap else DELIBERATE)

    def _ports(self, node: Json) -> Iterator[Obstacle]:
        for port, other in self._filter.port_clashes(self._view.pods_on[name_of(node)]):
            text = f"host port {port.port}/{port.protocol} is taken by pod {name_of(other)}"
            if self._spec.get("hostNetwork"):
                text += " (with hostNetwork, every container port is a host port)"
            yield Obstacle("ports", text, f"drop hostPort {port.port}, or run at most one such pod on a node")
