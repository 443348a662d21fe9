"""One scenario's namespace, nodes and objects while it runs."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kubectl_sched import results
from kubectl_sched.engine.place.fleet import Fleet
from kubectl_sched.engine.render import Renderer
from kubectl_sched.engine.workspace import Workspace
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.kubelet.device_plugins import DevicePlugins
from kubectl_sched.nodes.kubelet.simulator import Kubelet
from kubectl_sched.nodes.node_set import NodeSet, Origin
from kubectl_sched.nodes.pause_image import pause_image
from kubectl_sched.nodes.provisioned import ProvisionedNodes
from kubectl_sched.nodes.simulated import SimulatedNodes
from kubectl_sched.nodes.source import NodeSource, RealNodes
from kubectl_sched.nodes.tenants import TenantWatch
from kubectl_sched.observe.pod_history import are_alike
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, is_terminating
from kubectl_sched.rules.pods import node_of, state_of
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.node_pools import pools_named
from kubectl_sched.scenario.format.placeholders import placeholders_in, substitute


@dataclass
class Applied:
    sent: Json
    stored: Json  # the server's latest answer to a write


@dataclass
class PassedBarriers:
    """The state in which each was last passed. In the same state it need not be passed again."""

    scheduler: object = None
    settled: object = None
    evictions: object = None
    survival: float | None = None


class ScenarioContext(Workspace):
    def __init__(self, run: RunContext, scenario: Scenario, node_set: NodeSet) -> None:
        super().__init__(run, scenario.path.stem)
        self.scenario, self.node_set = scenario, node_set.with_suffix(self.suffix)
        self.namespaces: dict[str, str] = {}  # by placeholder
        self.image = image = run.settings.image or pause_image(node_set.real, run.inventory)
        self.renderer = Renderer(run.settings, self.node_set, self.labels, self.node_set.placeholders(), image)
        self.renderer.provisions = scenario.provisions
        self.patience = run.settings.timeout  # for a step that waits on an add-on

        self.real = RealNodes(node_set.real)
        self.simulated: SimulatedNodes | None = None
        self.provisioned: ProvisionedNodes | None = None
        self.tenant_watches: list[TenantWatch] = []

        self.applied: dict[tuple[str, str], Applied] = {}  # by kind/name as written, and namespace
        self.changed_at = time.monotonic()  # when the last step that changes something began
        self.has_changed_objects = False  # if so, a controller may have had reason to delete a pod
        self.barriers = PassedBarriers()
        self.last_placed: dict[tuple[str, str], set[str]] = {}  # at the last expect on each selection
        self.check_undisturbed: Callable[[], None] = lambda: None

        self.fleet: Fleet | None = None  # as the first place step read it
        self.judged_nodes: results.NodeSource = "none"  # by a place step
        self.warnings: list[str] = []
        self.notes: list[str] = []  # what the steps saw, for the result of a pass

    @property
    def hosts(self) -> NodeSource:
        """The nodes that the pods may use. Beside a NodePool's, declared nodes are bystanders."""
        return self.provisioned or self.simulated or self.real

    def open(self) -> None:
        self.open_namespaces()
        if self.node_set.origin is not Origin.REAL and self.scenario.nodes:
            metadata = {"labels": self.labels, "ownerReferences": self.owner}
            self.simulated = nodes = SimulatedNodes(self.client, self.node_set, metadata, self.waiter.wake)
            self.kubelet = Kubelet(self.client, nodes.get, DevicePlugins(self.scenario, self.node_set, nodes).notice)
        if self.scenario.provisions:
            self.provisioned = ProvisionedNodes(self.client, self.suffix, self.waiter.wake)
        if self.run.among_tenants:
            self.start_heartbeat()

    def open_namespaces(self) -> None:
        """Those that the steps name and that do not exist yet."""
        written = placeholders_in([self.scenario.document.data["steps"], self.scenario.manifests])
        others = sorted({name for name, _ in written if name.startswith("namespace.")})
        for placeholder in ("namespace", *others):
            if placeholder not in self.namespaces:
                name = self.namespace + placeholder.removeprefix("namespace").replace(".", "-")
                self.namespaces[placeholder] = self.renderer.values[placeholder] = name
                self.open_namespace(name, pulls_images=self.renderer.pulls_images)
                if self.scenario.has_nodes or self.scenario.is_about_all_nodes:
                    self.watch_pods(name)

    def _beat(self) -> None:
        super()._beat()
        if self.simulated:
            self.simulated.beat()

    def check_alive(self) -> None:
        super().check_alive()
        self.check_undisturbed()

    def stays_as_it_is(self, pod: Json) -> bool:
        if state_of(pod) == "starting":
            return not self.hosts.has_kubelet(node_of(pod))
        return is_terminating(pod) and self.is_held(pod)

    def close(self) -> None:
        super().close()
        for part in (*self.tenant_watches, self.simulated, self.provisioned):
            if part:
                part.close()

    @property
    def is_quiet(self) -> bool:
        """Nothing moves, and not only because a watch is behind. This can bring a failure forward, never a pass."""
        if not self.waiter.is_quiet or not self._informers:
            return self.waiter.is_quiet
        live = [pod for name in self.namespaces.values() for pod in self.client.list_all(kinds.POD, name)]
        return are_alike(live, self.pod_history.pods()) and self.waiter.is_quiet

    def node_names(self, names: list[str]) -> list[str]:
        launched = self.provisioned.names_in(pools_named(names)) if self.provisioned else []
        return [self.node_set.names[alias] for alias in self.scenario.aliases(names)] + launched

    def fill_in(self, value: Any) -> Any:
        return substitute(value, self.renderer.values)

    def as_written(self, value: Any) -> Any:
        """Text or an object in the author's own names: no suffix, and no private label keys."""
        return json.loads(marks.with_public_keys(json.dumps(value)).replace(f"-{self.suffix}", ""))
