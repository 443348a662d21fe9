"""What the user asked of a run. Every worker process reads the same settings."""

from dataclasses import asdict, dataclass, field
from typing import Any

PROFILES = {"default": [], "eks": ["ExtendedResourceToleration", "NodeRestriction"]}
DEFAULT_KUBERNETES = "1.34"
SUPPORTED_KUBERNETES = tuple(f"1.{minor}" for minor in range(30, 38))  # oldest first


@dataclass
class Connection:
    """kubectl's connection flags."""

    kubeconfig: str | None = None
    context: str | None = None
    as_user: str | None = None
    as_groups: list[str] = field(default_factory=list)
    request_timeout: float = 30.0


@dataclass
class SandboxSpec:
    version: str = DEFAULT_KUBERNETES
    admission_plugins: list[str] = field(default_factory=list)
    scheduler_config: str | None = None
    scoring_strategy: dict[str, object] | None = None  # of NodeResourcesFit, where there is no scheduler_config
    scheduler_aliases: list[str] = field(default_factory=list)  # other schedulers, for which the default stands in
    preempts: bool = True
    scheduler_events: bool = True  # They are a third of the writes for a new pod.
    binaries: str | None = None
    flags: dict[str, list[str]] = field(default_factory=dict)  # extra ones, by component
    is_version_chosen: bool = False  # by the user, so that no other may take its place
    cluster_version: str = ""  # the minor version of the cluster that a copy stands for, if known
    is_version_of_kubelets: bool = False  # the dump does not state the API server's
    fallback_cause: str = ""  # why the nearest supported version could not be had


@dataclass
class AuditScope:
    """For read-only checks."""

    namespace: str | None = None
    selector: str | None = None
    critical: str | None = None  # a label selector, in place of the default meaning of critical
    waivers: str | None = None
    fail_on_warning: bool = False
    eks_cluster: str | None = None
    aws_region: str | None = None
    aws_profile: str | None = None


@dataclass
class PoolSettings:
    left_out: list[str] = field(default_factory=list)  # names, in which * is a wildcard
    device_check: bool = False
    device_check_command: str | None = None
    device_check_image: str | None = None


@dataclass
class Settings:
    connection: Connection = field(default_factory=Connection)
    sandbox: SandboxSpec | None = None
    virtual_nodes: bool = False
    allow_scale_up: bool = False
    disposable_nodes: bool = False
    image: str | None = None
    pull_secret: str | None = None  # NAMESPACE/NAME
    timeout: float = 60.0
    keep_failed: bool = False
    node_class: str | None = None  # KIND/NAME, for the NodePools of scenarios
    descheduler: str | None = None  # the program, for a sandbox
    due_to_pass: list[str] = field(default_factory=list)  # the IDs of the baseline's passes
    audit: AuditScope = field(default_factory=AuditScope)
    pools: PoolSettings = field(default_factory=PoolSettings)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Settings":
        sandbox = data["sandbox"] and SandboxSpec(**data["sandbox"])
        nested: dict[str, Any] = {"connection": Connection(**data["connection"]), "sandbox": sandbox}
        nested |= {"audit": AuditScope(**data["audit"]), "pools": PoolSettings(**data["pools"])}
        return cls(**data | nested)
