"""Every check by its name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from kubectl_sched.checks.findings import Finding
from kubectl_sched.rules import kinds
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.state import shapes

if TYPE_CHECKING:
    from kubectl_sched.checks.cluster import Cluster

Judge = Callable[["Cluster"], Iterator[Finding]]

_MODULES = {
    "readiness": "accelerators node_labels selection hygiene availability budgets add_ons migration",
    "eks": "taints labels devices auto_mode control_plane zonal_shift",
}
_USUAL_READS = (
    *(kinds.NODE, kinds.POD, *kinds.WORKLOADS, shapes.CRON_JOB, kinds.BUDGET),
    *(kinds.PRIORITY_CLASS, kinds.RUNTIME_CLASS, kinds.STORAGE_CLASS),
    *(shapes.NODE_POOL, shapes.NODE_CLAIM, shapes.EC2_NODE_CLASS, shapes.AUTO_NODE_CLASS),
)
_READS = {
    "accelerated-nodes-are-tainted-and-advertise": (kinds.NODE, kinds.DAEMON_SET, kinds.RESOURCE_SLICE),
    "addon-daemonsets-cover-gpu-nodes": (kinds.NODE, kinds.DAEMON_SET, kinds.RESOURCE_SLICE),
    "auto-mode-advertises-devices-despite-taints": (kinds.NODE, kinds.RESOURCE_SLICE),
    "descheduler-is-configured-and-paced": (
        *(kinds.DEPLOYMENT, shapes.CRON_JOB, shapes.NODE_POOL),
        *(shapes.CONFIG_MAP, shapes.CLUSTER_ROLE, shapes.CLUSTER_ROLE_BINDING),
    ),
}


@dataclass(frozen=True)
class Check:
    topic: str
    name: str
    claim: str
    judge: Judge

    @property
    def id(self) -> str:
        return f"{self.topic}/{self.name}"

    @property
    def reads(self) -> tuple[Kind, ...]:
        """The most that it may ask the cluster for."""
        return _READS.get(self.name, _USUAL_READS)


@cache
def all_checks() -> dict[str, Check]:
    """A check is a function in a module's CHECKS: its name is the function's, and its claim the docstring."""
    checks = [
        Check(topic, judge.__name__.replace("_", "-"), " ".join((judge.__doc__ or "").split()), judge)
        for topic, modules in _MODULES.items()
        for module in modules.split()
        for judge in import_module(f"kubectl_sched.checks.{topic}.{module}").CHECKS
    ]
    return {check.id: check for check in checks}
