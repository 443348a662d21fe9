"""Which nodes stand for a scenario's declared ones."""

from dataclasses import dataclass, field

from kubectl_sched.nodes.marks import private_key
from kubectl_sched.rules.objects import Json
from kubectl_sched.scenario.format.file import Scenario


@dataclass
class NodeSet:
    names: dict[str, str]  # by alias, such as general-0
    zones: dict[str, str]  # by symbol
    simulated: bool
    among_tenants: bool
    hostnames: dict[str, str] = field(default_factory=dict)  # by node name, where the label differs
    real: list[Json] = field(default_factory=list)  # the cluster's own nodes among them, as they were when chosen

    @classmethod
    def to_simulate(cls, scenario: Scenario, suffix: str, *, among_tenants: bool) -> "NodeSet":
        names = {alias: f"{alias}-{suffix}" for alias in scenario.nodes}
        return cls(names, {zone: zone for zone in scenario.zones}, simulated=True, among_tenants=among_tenants)

    @property
    def is_virtual(self) -> bool:
        return self.simulated and self.among_tenants

    def key(self, label_key: str) -> str:
        """The key under which these nodes carry a label."""
        return private_key(label_key) if self.is_virtual else label_key

    def placeholders(self) -> dict[str, str]:
        nodes = {f"node.{alias}": name for alias, name in self.names.items()}
        return nodes | {f"zone.{symbol}": zone for symbol, zone in self.zones.items()}
