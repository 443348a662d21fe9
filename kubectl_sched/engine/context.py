"""One scenario's namespace, nodes and objects while it runs."""

import contextlib
import json
import re
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kubectl_sched.engine.add_ons.support import supports_of
from kubectl_sched.engine.render import PULL_SECRET, Renderer
from kubectl_sched.errors import NoVerdictError, UserFacingError
from kubectl_sched.kube.client import ApiError
from kubectl_sched.kube.informer import Informer
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.inventory import pause_image
from kubectl_sched.nodes.kubelet.device_plugins import DevicePlugins
from kubectl_sched.nodes.kubelet.simulator import Kubelet
from kubectl_sched.nodes.node_set import NodeSet
from kubectl_sched.nodes.provisioned import ProvisionedNodes
from kubectl_sched.nodes.simulated import SimulatedNodes, has_kubelet, timestamp
from kubectl_sched.nodes.tenants import TenantWatch
from kubectl_sched.observe.pod_history import PodHistory, are_alike, is_probe_pod
from kubectl_sched.observe.wait import Waiter
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, uid_of
from kubectl_sched.rules.pods import node_of
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.node_pools import pools_named
from kubectl_sched.scenario.format.placeholders import placeholders_in, substitute
from kubectl_sched.scenario.runs_on import nodes_made_unready

HEARTBEAT_SECONDS = 10.0


def new_suffix() -> str:
    return secrets.token_hex(5)


@dataclass
class Applied:
    sent: Json
    stored: Json  # the server's latest answer to a write


class ScenarioContext:
    def __init__(self, run: RunContext, scenario: Scenario, node_set: NodeSet, suffix: str) -> None:
        self.run, self.scenario, self.node_set, self.suffix = run, scenario, node_set, suffix
        self.client = run.client
        self.waiter = Waiter(run.settings.timeout, self._check_alive)
        self.pod_history = PodHistory()
        self.supports = supports_of(scenario)
        self.labels = {marks.RUN: run.id, marks.SCENARIO: suffix}
        stem = re.sub(r"[^a-z0-9]+", "-", scenario.path.stem.lower())[:30].strip("-")
        self.namespace = f"sched-{stem}-{suffix}".replace("--", "-")
        written = placeholders_in([scenario.document.data["steps"], scenario.manifests])
        others = {name for name, _ in written if name.startswith("namespace.")}
        self.namespaces = {"namespace": self.namespace} | {name: f"{self.namespace}-{name[10:]}" for name in others}
        self.real_nodes = node_set.real
        image = run.settings.image or pause_image(self.real_nodes, run.inventory)
        self.renderer = Renderer(run.settings, node_set, self.labels, node_set.placeholders() | self.namespaces, image)
        self.renderer.provisions = scenario.provisions
        self.patience = run.settings.timeout  # for a step that waits on an add-on

        self.applied: dict[tuple[str, str], Applied] = {}  # by kind/name as written, and namespace
        self.attempted: list[Json] = []  # noted before it is sent, since a lost reply may hide a creation
        self.owner: list[Json] = []  # the namespace, as the owner of cluster-scoped objects
        self.simulated: SimulatedNodes | None = None
        self.provisioned: ProvisionedNodes | None = None
        self.kubelet: Kubelet | None = None
        self.changed_at = time.monotonic()  # when the last step that changes something began
        self.barriers: dict[str, object] = {}  # the state for which each barrier was last passed
        self.baselines: dict[tuple[str, str], set[str]] = {}  # placed pods at the last expect on each selection
        self.removed_pods: set[str] = set()  # the UIDs of those that its own steps evicted or deleted
        self.has_changed_objects = False  # if so, a controller may have had reason to delete a pod
        self.tenant_watches: list[TenantWatch] = []
        self.check_undisturbed: Callable[[], None] = lambda: None
        self._informers: list[Informer] = []
        self._closed = threading.Event()

    def open(self) -> None:
        self.run.note_writing()
        for name in self.namespaces.values():
            self._open_namespace(name)
        if self.node_set.simulated and self.scenario.nodes:
            metadata = {"labels": self.labels, "ownerReferences": self.owner}
            self.simulated = nodes = SimulatedNodes(self.client, self.node_set, metadata, self.waiter.wake)
            self.kubelet = Kubelet(self.client, nodes.get, DevicePlugins(self.scenario, self.node_set, nodes).notice)
        if self.scenario.provisions:
            self.provisioned = ProvisionedNodes(self.client, self.suffix, self.waiter.wake)
        if self.scenario.has_nodes:
            self._informers = [
                Informer(self.client, kinds.POD, self._notice, name) for name in self.namespaces.values()
            ]
        if self.run.among_tenants:
            threading.Thread(target=self._beat, daemon=True).start()

    def _open_namespace(self, name: str) -> None:
        annotations = {marks.OWNER: self.run.owner, marks.HEARTBEAT: timestamp()}
        namespace = self.create(kinds.NAMESPACE, {"name": name, "annotations": annotations})
        if self.run.among_tenants:
            self.client.patch(namespace, {"metadata": {"annotations": {marks.UID: uid_of(namespace)}}})
        self.owner = self.owner or [{"apiVersion": "v1", "kind": "Namespace", "name": name, "uid": uid_of(namespace)}]
        try:
            # Pods are refused until it exists, and its controller may be slow or dead.
            self.create(kinds.SERVICE_ACCOUNT, {"name": "default", "namespace": name})
        except ApiError as error:
            if error.status != 409:
                raise
        if (source := self.run.settings.pull_secret) and self.renderer.pulls_images:
            secret = self.client.find(kinds.SECRET, *reversed(source.split("/")))
            if secret is None:
                raise NoVerdictError(f"the pull secret {source} does not exist")
            self.create(
                kinds.SECRET, {"name": PULL_SECRET, "namespace": name}, type=secret["type"], data=secret["data"]
            )

    def create(self, kind: kinds.Kind, metadata: Json, **fields: Any) -> Json:
        """Creates an object of the engine's own."""
        metadata = metadata | {"labels": self.labels | metadata.get("labels", {})}
        if not kind.namespaced and kind is not kinds.NAMESPACE:
            metadata["ownerReferences"] = self.owner
        obj = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata} | fields
        self.attempted.append(obj)
        return self.client.create(obj).body

    def add_node(self, alias: str) -> None:
        assert self.simulated
        self.simulated.add(self.scenario.nodes[alias], turns_unready=alias in nodes_made_unready(self.scenario))

    def _notice(self, pod: Json, gone: bool) -> None:
        changed = self.pod_history.record(pod, gone)
        if self.kubelet:
            self.kubelet.notice(pod, gone)
        if not is_probe_pod(pod) and self.pod_history.is_progress(pod, gone):
            self.waiter.notice_progress()
        if is_probe_pod(pod) or not changed:
            self.waiter.wake()
        else:
            self.waiter.notice_change()

    def _beat(self) -> None:
        namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.namespace}}
        while not self._closed.wait(HEARTBEAT_SECONDS):
            # A missed beat is made up by the next; a lasting fault stops the scenario by itself.
            with contextlib.suppress(UserFacingError):
                self.client.patch(namespace, {"metadata": {"annotations": {marks.HEARTBEAT: timestamp()}}})
                if self.simulated:
                    self.simulated.beat()

    def _check_alive(self) -> None:
        self.run.check_stop()
        if self.kubelet and self.kubelet.error:
            raise NoVerdictError(f"the simulated kubelet was refused: {self.kubelet.error}")
        self.check_undisturbed()

    def close(self) -> None:
        self._closed.set()
        for part in (*self._informers, *self.tenant_watches, self.simulated, self.provisioned, self.kubelet):
            if part:
                part.close()

    @property
    def is_quiet(self) -> bool:
        """Nothing moves, and not only because a watch is behind. This can bring a failure forward, never a pass."""
        if not self.waiter.is_quiet or not self._informers:
            return self.waiter.is_quiet
        live = [pod for name in self.namespaces.values() for pod in self.client.list_all(kinds.POD, name)]
        return are_alike(live, self.pod_history.pods()) and self.waiter.is_quiet

    def nodes(self) -> list[Json]:
        """Those that its pods may use."""
        if self.provisioned:
            return self.provisioned.present()
        return self.simulated.present() if self.simulated else self.real_nodes

    def node_names(self, names: list[str]) -> list[str]:
        launched = self.provisioned.names_in(pools_named(names)) if self.provisioned else []
        return [self.node_set.names[alias] for alias in self.scenario.aliases(names)] + launched

    @property
    def are_nodes_simulated(self) -> bool:
        return self.provisioned.are_simulated if self.provisioned else self.node_set.simulated

    def every_node_name(self) -> set[str]:
        """With those of nodes that have gone."""
        return set(self.provisioned.ever if self.provisioned else self.node_set.names.values())

    def label_key(self, key: str) -> str:
        """The key under which the nodes of its pods carry a label."""
        return key if self.provisioned else self.node_set.key(key)

    def is_held(self, pod: Json) -> bool:
        return self.kubelet is not None and self.kubelet.is_held(pod)

    def kubelet_runs_on(self, pod: Json) -> bool:
        return not self.simulated or bool(self.provisioned) or has_kubelet(self.simulated.get(node_of(pod)))

    def fill_in(self, value: Any) -> Any:
        return substitute(value, self.renderer.values)

    def as_written(self, value: Any) -> Any:
        """Text or an object in the author's own names: no suffix, and no private label keys."""
        return json.loads(marks.with_public_keys(json.dumps(value)).replace(f"-{self.suffix}", ""))
