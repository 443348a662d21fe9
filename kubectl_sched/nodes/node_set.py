"""Which nodes stand for a scenario's declared ones."""

from dataclasses import dataclass, field
from enum import Enum, auto

from kubectl_sched.nodes.marks import private_key
from kubectl_sched.rules.objects import Json
from kubectl_sched.scenario.format.file import Scenario


class Origin(Enum):
    REAL = auto()  # the cluster's own
    VIRTUAL = auto()  # simulated on a cluster that others use, so with a taint of their own and private label keys
    SANDBOX = auto()  # simulated on a private control plane


@dataclass
class NodeSet:
    names: dict[str, str]  # by alias, such as general-0
    zones: dict[str, str]  # by symbol
    origin: Origin
    hostnames: dict[str, str] = field(default_factory=dict)  # by node name, where the label differs
    real: list[Json] = field(default_factory=list)  # as they were when chosen

    @classmethod
    def to_simulate(cls, scenario: Scenario, origin: Origin) -> "NodeSet":
        """The names lack the scenario's suffix so far."""
        return cls({alias: alias for alias in scenario.nodes}, {zone: zone for zone in scenario.zones}, origin)

    def with_suffix(self, suffix: str) -> "NodeSet":
        if self.origin is Origin.REAL:
            return self
        return NodeSet({alias: f"{alias}-{suffix}" for alias in self.names}, self.zones, self.origin)

    def key(self, label_key: str) -> str:
        """The key under which these nodes carry a label."""
        return private_key(label_key) if self.origin is Origin.VIRTUAL else label_key

    def placeholders(self) -> dict[str, str]:
        nodes = {f"node.{alias}": name for alias, name in self.names.items()}
        return nodes | {f"zone.{symbol}": zone for symbol, zone in self.zones.items()}
