"""The cluster state that a diagnosis reads, and what it gives back."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from kubectl_sched.rules.objects import Json, dig, name_of, namespace_of
from kubectl_sched.rules.pods import Amounts, free_on, is_finished, node_of

# How far an obstacle shows a node to be from where the pod was meant to go.
SLIP, USUAL, DELIBERATE, FAR = 0.5, 1.0, 2.0, 3.0


@dataclass(frozen=True)
class Obstacle:
    cause: str  # one of the words that `because` takes
    text: str
    fix: str = ""
    effort: float = USUAL


@dataclass
class World:
    nodes: list[Json]
    pods: list[Json]
    # None where a kind could not be read, so that nothing is said to be missing that may be there.
    claims: list[Json] | None = None
    volumes: list[Json] | None = None
    storage_classes: list[Json] | None = None
    device_claims: list[Json] | None = None
    templates: list[Json] | None = None  # of device claims
    device_classes: list[Json] | None = None
    slices: list[Json] | None = None
    csi_nodes: list[Json] = field(default_factory=list)
    namespaces: list[Json] = field(default_factory=list)

    @cached_property
    def node_named(self) -> dict[str, Json]:
        return {name_of(node): node for node in self.nodes}

    @cached_property
    def claim_named(self) -> dict[tuple[str, str], Json]:
        return {(namespace_of(claim), name_of(claim)): claim for claim in self.claims or []}

    @cached_property
    def volume_named(self) -> dict[str, Json]:
        return {name_of(volume): volume for volume in self.volumes or []}

    @cached_property
    def unbound_volumes(self) -> list[Json]:
        return sorted((each for each in self.volumes or [] if dig(each, "status", "phase") != "Bound"), key=name_of)

    @cached_property
    def slices_on(self) -> dict[str, list[Json]]:
        """Those that belong to no one node are under the empty name."""
        by_node = defaultdict(list)
        for each in self.slices or []:
            by_node[dig(each, "spec", "nodeName") or ""].append(each)
        return by_node

    @cached_property
    def class_named(self) -> dict[str, Json]:
        return {name_of(each): each for each in self.storage_classes or []}

    @cached_property
    def csi_node_named(self) -> dict[str, Json]:
        return {name_of(each): each for each in self.csi_nodes}

    @cached_property
    def placed(self) -> list[Json]:
        return [pod for pod in self.pods if node_of(pod) in self.node_named and not is_finished(pod)]

    @cached_property
    def pods_on(self) -> dict[str, list[Json]]:
        by_node = defaultdict(list)
        for pod in self.placed:
            by_node[node_of(pod)].append(pod)
        return by_node

    @cached_property
    def free(self) -> dict[str, Amounts]:
        return {name: free_on(node, self.pods_on[name]) for name, node in self.node_named.items()}
