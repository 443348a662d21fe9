"""The NodeClass that a scenario's NodePools use, and what follows from it."""

from dataclasses import dataclass

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.nodes.provisioned import KWOK_GROUP
from kubectl_sched.outcomes import Skip
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import ZONE, Json, entries, labels_of, name_of
from kubectl_sched.run.context import RunContext
from kubectl_sched.state import shapes
from kubectl_sched.text import some

# Each provider's group is also the prefix of its labels.
CLASS_KINDS = (
    shapes.EC2_NODE_CLASS,
    shapes.AUTO_NODE_CLASS,
    Kind(f"{KWOK_GROUP}/v1alpha1", "KWOKNodeClass", "kwoknodeclasses", False),
)


@dataclass(frozen=True)
class NodeClass:
    group: str
    kind: str
    name: str
    zones: list[str]

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def is_simulated(self) -> bool:
        return self.group == KWOK_GROUP

    @property
    def is_auto_mode(self) -> bool:
        return self.group == shapes.AUTO_NODE_CLASS.group

    @property
    def reference(self) -> Json:
        return {"group": self.group, "kind": self.kind, "name": self.name}


def node_class_of(run: RunContext) -> NodeClass:
    installed = [NodeClass(**each) for each in run.shared("node-classes", lambda: _installed(run))]
    listed = some(map(str, installed)) or "none"
    if wanted := run.settings.node_class:
        for each in installed:
            if str(each).lower() == wanted.lower():
                return each
        raise NoVerdictError(f"--node-class {wanted} is not the KIND/NAME of a node class; the cluster has {listed}")
    if len(installed) != 1:
        raise Skip(f"needs one node class, and the cluster has {listed}. Name one with --node-class KIND/NAME.")
    return installed[0]


def _installed(run: RunContext) -> list[Json]:
    return [
        {"group": kind.group, "kind": kind.name, "name": name_of(each), "zones": _zones(run, each)}
        for kind in CLASS_KINDS
        if kind in run.client.served(kind.api_version)
        for each in run.client.list_all(kind)
    ]


def _zones(run: RunContext, node_class: Json) -> list[str]:
    """Those of its subnets, or failing that those in which the cluster has nodes."""
    of_subnets = {subnet["zone"] for subnet in entries(node_class, "status", "subnets") if subnet.get("zone")}
    return sorted(of_subnets or {labels_of(node)[ZONE] for node in run.inventory if ZONE in labels_of(node)})
