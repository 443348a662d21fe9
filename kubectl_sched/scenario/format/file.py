"""A scenario file's top-level keys."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from kubectl_sched.documents import Document
from kubectl_sched.rules.objects import ARCH, HOSTNAME, OS, ZONE, Json, dig, name_of
from kubectl_sched.rules.selectors import is_label_key, is_label_value
from kubectl_sched.rules.taints import EFFECTS, MANAGED_KEYS, parse_taint
from kubectl_sched.scenario.format.expectation import Expect
from kubectl_sched.scenario.format.node_pools import is_pool
from kubectl_sched.scenario.format.placeholders import placeholders_in
from kubectl_sched.scenario.format.step import Plugins, Step, StepKeys
from kubectl_sched.scenario.format.values import LabelKey, LabelValue, MayBeBare, Name, Quantities, Taints
from kubectl_sched.scenario.format.versions import checked_range
from kubectl_sched.text import shorten, suggest
from kubectl_sched.validation import FileModel, KeyedError, Text, Texts, as_list

MOST_NODES = 1000
MOST_STEPS = 500
DEFAULT_CAPACITY = {"cpu": "8", "memory": "32Gi", "ephemeral-storage": "100Gi", "pods": "110"}


class NodeGroup(FileModel):
    count: Annotated[int, Field(ge=1, le=MOST_NODES)] = 1
    """How many nodes. They are named GROUP-0, GROUP-1 and so on."""
    zones: list[Name] = Field(default=[])
    """Symbolic zones, dealt to the nodes in turn."""
    labels: dict[LabelKey, LabelValue] = Field(default={})
    """Labels that every node has."""
    taints: Taints = Field(default=[])
    """Taints that every node has, as key=value:Effect."""
    capacity: Quantities = Field(default={})
    """Exact allocatable resources. Declaring any makes the nodes simulated."""
    devices: Quantities = Field(default={})
    """Extended resources that every node has free."""
    device_plugin: Name | None = None
    """A DaemonSet's name. A node advertises its devices only while that pod runs on it."""
    later: bool = False
    """The nodes join only when a node step adds them."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        for taint in map(parse_taint, self.taints):
            if taint["effect"] not in EFFECTS:
                hint = suggest(taint["effect"].replace("_", ""), EFFECTS) or f"; use one of {', '.join(EFFECTS)}"
                raise KeyedError("taints", f"unknown taint effect '{shorten(taint['effect'], 40)}'{hint}")
            if not is_label_key(taint["key"]) or not is_label_value(taint.get("value", "")):
                raise KeyedError("taints", f"the taint '{shorten(taint['key'], 80)}' has an invalid key or value")
            if taint["key"] in MANAGED_KEYS:
                raise KeyedError("taints", f"Kubernetes sets {taint['key']} itself; cause it with a node step")
        if self.device_plugin and not self.devices:
            raise KeyedError("devicePlugin", "'devicePlugin' needs 'devices' to advertise")
        if len(self.zones) > self.count:
            raise KeyedError("zones", f"{len(self.zones)} zones need a count of at least {len(self.zones)}")
        return self


def _add_ons(value: Any) -> Any:
    ranges = value if isinstance(value, dict) else dict.fromkeys(map(str, as_list(value)), "")
    for wanted in ranges.values():
        if wanted and isinstance(wanted, str):
            checked_range(wanted)
    return ranges


class Requires(FileModel):
    version: Annotated[Text, AfterValidator(checked_range)] | None = None
    """A range of Kubernetes versions, such as ">=1.31 <1.35"."""
    apis: Texts = Field(default=[])
    """APIs that must be served, as group/version or group/version/Kind."""
    admission: Plugins = Field(default=[])
    """Admission plugins that must act. A sandbox that lacks one starts a second control plane with it."""
    scoring: Literal["LeastAllocated", "MostAllocated"] | None = None
    """How the scheduler must rank nodes by their free resources. On a cluster, two simulated nodes probe it."""
    add_ons: Annotated[
        dict[str, str], BeforeValidator(_add_ons, json_schema_input_type=str | list[str] | dict[str, str])
    ] = Field(default={})
    """Add-ons that must be installed: a name, a list, or names with version ranges."""
    sandbox: bool = False
    """Run only in a sandbox, where nodes carry the real label keys."""
    kubelet: bool = False
    """Run only on real nodes, because the claim is about the kubelet or the hardware."""
    disposable_nodes: bool = False
    """Run only with --disposable-nodes, because the scenario presses a node's memory."""


class ScenarioFile(FileModel):
    claim: Annotated[str, Field(min_length=1, max_length=2000)]
    """What the scenario proves, in a sentence."""
    format: Literal[1] = 1
    """The version of this file format."""
    requires: Requires = Field(default_factory=Requires)
    """What the cluster must offer. Otherwise the scenario is skipped."""
    exclusive: bool = False
    """Run alone, and only in a sandbox."""
    nodes: dict[Name, Annotated[NodeGroup, MayBeBare]] = Field(default={})
    """The groups of nodes that the scenario needs."""
    steps: list[StepKeys]
    """What to do and to expect, in order."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if sum(group.count for group in self.nodes.values()) > MOST_NODES:
            raise KeyedError("nodes", f"more than the limit of {MOST_NODES} nodes")
        return self


@dataclass(frozen=True)
class DeclaredNode:
    alias: str
    group_name: str
    group: NodeGroup
    zone: str | None

    @property
    def labels(self) -> dict[str, str]:
        zone = {ZONE: f"${{zone.{self.zone}}}"} if self.zone else {}
        return {HOSTNAME: f"${{node.{self.alias}}}", OS: "linux", ARCH: "amd64"} | zone | self.group.labels

    @property
    def taints(self) -> list[Json]:
        return [parse_taint(taint) for taint in self.group.taints]


@dataclass
class Scenario:
    """A checked file, in which every manifest is spelled out."""

    path: Path
    file: ScenarioFile
    document: Document
    confined_kinds: set[str] = field(default_factory=set)  # that its add-ons keep within the scenario
    steps: list[Step] = field(default_factory=list)

    @cached_property
    def nodes(self) -> dict[str, DeclaredNode]:
        declared = [
            DeclaredNode(f"{name}-{index}", name, group, group.zones[index % len(group.zones)] if group.zones else None)
            for name, group in self.file.nodes.items()
            for index in range(group.count)
        ]
        return {node.alias: node for node in declared}

    @property
    def zones(self) -> list[str]:
        return list(dict.fromkeys(node.zone for node in self.nodes.values() if node.zone))

    @property
    def manifests(self) -> list[Json]:
        return [manifest for step in self.steps for manifest in step.manifests]

    @property
    def created(self) -> list[Json]:
        return [
            manifest for step in self.steps if not step.rejected and not step.is_patch for manifest in step.manifests
        ]

    @property
    def written(self) -> list[Json]:
        """Each object that it really creates or patches, once for each write."""
        return [manifest for step in self.steps if not step.rejected for manifest in step.manifests]

    @property
    def expectations(self) -> list[Expect]:
        return [step.expect for step in self.steps if step.expect]

    def creates(self, kind: str, name: object) -> bool:
        return any((each["kind"], name_of(each)) == (kind, name) for each in self.created)

    @property
    def pools(self) -> list[Json]:
        return [manifest for manifest in self.written if is_pool(manifest)]

    @property
    def provisions(self) -> bool:
        """Whether its pods run on nodes that Karpenter launches for it, and not on declared ones."""
        return bool(self.pools)

    @property
    def may_cause_drift(self) -> bool:
        """Whether it changes the template of a NodePool that it already has."""
        return any(
            name_of(one) == name_of(other) and dig(one, "spec", "template") != dig(other, "spec", "template")
            for one, other in combinations(self.pools, 2)
        )

    @property
    def has_nodes(self) -> bool:
        return bool(self.nodes) or self.provisions

    @property
    def is_about_all_nodes(self) -> bool:
        return any(step.effects.is_about_all_nodes for step in self.steps)

    @property
    def is_promise(self) -> bool:
        return all(step.effects.is_about_all_nodes for step in self.steps)

    @property
    def pool_zones(self) -> list[str]:
        """The symbolic zones that it uses and no node group declares."""
        written = placeholders_in([self.document.data["steps"], self.manifests])
        used = {name.removeprefix("zone.") for name, _ in written if name.startswith("zone.")}
        return sorted(used.difference(self.zones))

    def aliases(self, names: list[str]) -> list[str]:
        """The nodes that some node and group names stand for."""
        return [node.alias for node in self.nodes.values() if node.alias in names or node.group_name in names]

    def place_of(self, index: int) -> str:
        return f"{self.document.path}:{self.document.line_of(('steps', index))}"
