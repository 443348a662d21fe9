"""Binds a scenario's declared nodes and zones to a cluster's own."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from kubectl_sched.nodes import marks
from kubectl_sched.nodes.node_matcher import NodeMatcher
from kubectl_sched.nodes.node_set import NodeSet, Origin
from kubectl_sched.rules.objects import HOSTNAME, ZONE, Json, labels_of, name_of
from kubectl_sched.rules.pods import allocatable
from kubectl_sched.rules.subset import assign
from kubectl_sched.scenario.format.file import DeclaredNode, Scenario
from kubectl_sched.text import counted, some

_MOST_ZONE_BINDINGS = 500


class NoMatchError(Exception):
    """Says what the cluster lacks."""


class NodeChooser:
    def __init__(
        self,
        scenario: Scenario,
        inventory: list[Json],
        pods_on: Callable[[str], list[Json]] | None,
        has_hardware: Callable[[Json, str], bool],
    ) -> None:
        """Without pods_on, a node need only be large enough."""
        self._scenario, self._has_hardware = scenario, has_hardware
        self._matcher = NodeMatcher(scenario)
        self._pods_on = cache(pods_on) if pods_on else None
        # Each scenario starts from a different node, and from the same one every night.
        self._inventory = sorted(inventory, key=name_of)
        random.Random(scenario.path.stem).shuffle(self._inventory)
        self._objections: dict[str, dict[str, str]] = {group: {} for group in scenario.file.nodes}
        self._options: dict[tuple[str, str | None], list[str]] = {}

    def match(self) -> NodeSet:
        declared = list(self._scenario.nodes.values())
        for node in {node.group_name: node for node in declared}.values():
            if len(self._candidates(node, None)) < node.group.count:
                raise NoMatchError(self._lack_of(node))
        for zones in itertools.islice(self._zone_bindings(), _MOST_ZONE_BINDINGS):
            if (names := assign([self._candidates(node, zones.get(node.zone or "")) for node in declared])) is not None:
                chosen = [node for node in self._inventory if name_of(node) in names]
                hostnames = {name_of(node): labels_of(node).get(HOSTNAME, name_of(node)) for node in chosen}
                aliases = dict(zip(self._scenario.nodes, names, strict=True))
                return NodeSet(aliases, zones, Origin.REAL, hostnames=hostnames, real=chosen)
        wanted = counted(len(declared), "distinct matching node")
        if not self._scenario.zones:
            raise NoMatchError(f"needs {wanted}, but the same few nodes match all of its groups")
        zones_seen = [zone for zone in self._real_zones() if any(self._candidates(node, zone) for node in declared)]
        raise NoMatchError(
            f"needs {wanted} over {counted(len(self._scenario.zones), 'zone')}; "
            f"the nodes that match are in {some(zones_seen) or 'no zone'}"
        )

    def _real_zones(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (labels_of(node).get(ZONE) for node in self._inventory))))

    def _zone_bindings(self) -> Iterator[dict[str, str]]:
        symbols = self._scenario.zones
        fitting = [[zone for zone in self._real_zones() if self._fits_zone(symbol, zone)] for symbol in symbols]
        if (first := assign(fitting)) is None:
            return
        for zones in itertools.chain([first], itertools.islice(itertools.product(*fitting), 100_000)):
            if len(set(zones)) == len(symbols):
                yield dict(zip(symbols, zones, strict=True))

    def _fits_zone(self, symbol: str, zone: str) -> bool:
        in_zone = [node for node in self._scenario.nodes.values() if node.zone == symbol]
        return assign([self._candidates(node, zone) for node in in_zone]) is not None

    def _candidates(self, declared: DeclaredNode, zone: str | None) -> list[str]:
        """No more than could ever be needed, since each costs a look at the node's pods."""
        key = (declared.group_name, zone)
        if key not in self._options:
            nearby = (node for node in self._inventory if zone is None or labels_of(node).get(ZONE) == zone)
            usable = (name_of(node) for node in nearby if not self._objection(declared, node))
            self._options[key] = list(itertools.islice(usable, len(self._scenario.nodes)))
        return self._options[key]

    def _objection(self, declared: DeclaredNode, node: Json) -> str:
        known, name = self._objections[declared.group_name], name_of(node)
        if name not in known:
            known[name] = self._matcher.objection(declared, node)
            if not known[name] and declared.zone and ZONE not in labels_of(node):
                known[name] = f"without the label {ZONE}"
            known[name] = known[name] or self._shortage(declared, node) or self._unadvertised_device(declared, node)
        return known[name]

    def _unadvertised_device(self, declared: DeclaredNode, node: Json) -> str:
        """A node that advertises none of a device may still hand it to a pod, through DRA."""
        for device in sorted(self._matcher.devices - declared.group.devices.keys()):
            if not allocatable(node).get(device) and self._has_hardware(node, device):
                return f"with hardware for {device}, where none is wanted"
        return ""

    def _shortage(self, declared: DeclaredNode, node: Json) -> str:
        if not self._pods_on:
            return "" if self._matcher.is_large_enough(declared, node) else "too small"
        # Other scenarios' pods take turns, and so do not count.
        tenants = [pod for pod in self._pods_on(name_of(node)) if marks.RUN not in labels_of(pod)]
        return self._matcher.shortage(declared, node, tenants)

    def _lack_of(self, declared: DeclaredNode) -> str:
        reasons = Counter(self._objections[declared.group_name].values())
        seen = [f"{count} {reason or 'matching'}" for reason, count in reasons.most_common()]
        cluster = f"of the cluster's {len(self._inventory)}: {some(seen, 6)}" if seen else "the cluster has none"
        return f"needs {counted(declared.group.count, 'node')} for the group '{declared.group_name}'; {cluster}"
