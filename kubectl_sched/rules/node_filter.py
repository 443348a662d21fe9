"""Whether a pod may use a node, by the rules that the scheduler, the kubelet and the checks have in common."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from kubectl_sched.rules import pods
from kubectl_sched.rules.objects import Json, entries, mapping
from kubectl_sched.rules.selectors import accepts_node
from kubectl_sched.rules.taints import untolerated


class NodeFilter:
    def __init__(self, spec: Json, added_tolerations: Iterable[Json] = ()) -> None:
        self.spec = spec
        self.tolerations = [*entries(spec, "tolerations"), *added_tolerations]

    @cached_property
    def requests(self) -> pods.Amounts:
        return pods.requests_of(self.spec)

    def untolerated(self, taints: Iterable[Json]) -> list[Json]:
        return untolerated(taints, self.tolerations)

    def selects(self, node: Json) -> bool:
        return accepts_node(self.spec, node)

    def allows(self, node: Json, taints: Iterable[Json]) -> bool:
        """Whatever else runs there. The taints are those of the node's that count."""
        return not self.untolerated(taints) and self.selects(node)

    def shortages(self, free: pods.Amounts) -> list[str]:
        return [resource for resource, amount in self.requests.items() if amount > max(free.get(resource, 0), 0)]

    def kubelet_shortages(self, node: Json, neighbours: Collection[Json]) -> list[str]:
        """Unlike the scheduler, a kubelet ignores an extended resource that its node does not list at all."""
        short = self.shortages(pods.free_on(node, neighbours))
        return [resource for resource in short if resource in pods.allocatable(node) or not pods.is_device(resource)]

    def port_clashes(self, neighbours: Collection[Json]) -> Iterator[tuple[pods.HostPort, Json]]:
        """Each host port that is taken, with the pod that has it."""
        for port in pods.host_ports(self.spec):
            for other in neighbours:
                if any(map(port.clashes_with, pods.host_ports(mapping(other, "spec")))):
                    yield port, other
