"""The copy while it runs: its objects as the watches report them, and what plays the part of its kubelets."""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import STRATEGIC, ApiError, Client
from kubectl_sched.kube.informer import Informer
from kubectl_sched.nodes.kubelet.admission import rejection
from kubectl_sched.nodes.kubelet.simulator import Kubelet
from kubectl_sched.observe.pod_history import PodHistory, is_probe_pod
from kubectl_sched.observe.wait import Waiter
from kubectl_sched.outcomes import Failure, NotYet
from kubectl_sched.rehearsal.copy.provisioner import Provisioner
from kubectl_sched.rehearsal.copy.stand_ins import Objects
from kubectl_sched.rules import kinds
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import (
    Json,
    controller_of,
    dig,
    entries,
    holds,
    is_terminating,
    name_of,
    uid_of,
)
from kubectl_sched.rules.pods import bypassed_scheduler, is_active, is_healthy, node_of, waiting_reasons
from kubectl_sched.rules.taints import evicting, untolerated
from kubectl_sched.state.live import LiveSource
from kubectl_sched.state.view import ClusterView

WATCHED = (kinds.NODE, kinds.CLAIM, kinds.BUDGET, kinds.QUOTA, *kinds.WORKLOADS)
_PASSING = {"ContainerCreating", "PodInitializing"}


class ClusterCopy:
    """Made before the scheduler and the controllers start, so that what it first sees is the dump."""

    def __init__(self, client: Client, dumped: Objects, timeout: float, check_stop: Callable[[], None]) -> None:
        self.client, self._check_stop = client, check_stop
        self.waiter = Waiter(timeout, self._check_alive, longest_pause=0.05)
        self.pod_history = PodHistory()
        self.provisioner = Provisioner(client, dumped)
        self.stalled: set[tuple[str, int, str]] = set()  # workloads whose controllers have stopped short
        self._is_turned_away: dict[str, bool] = {}  # pods that name their own node, by UID
        self._served_gates = {
            gate["conditionType"]
            for pod in dumped[kinds.POD]
            for gate in entries(pod, "spec", "readinessGates")
            if holds(pod, gate["conditionType"])
        }
        self._objects: dict[Kind, dict[str, Json]] = defaultdict(dict)
        self.nodes: dict[str, Json] = {}
        self.kubelet = Kubelet(client, self.nodes.get)
        self._dumped: set[str] | None = None
        self._informers = [Informer(client, kind, partial(self._notice, kind)) for kind in WATCHED]
        self._informers.append(Informer(client, kinds.POD, self._notice_pod))
        self.originals = {uid_of(pod): pod for pod in self.pod_history.pods()}
        self._dumped = {uid for uid, pod in self.originals.items() if node_of(pod)} | set(self._objects[kinds.CLAIM])
        self._keep_crashing_pods_unready()

    def _keep_crashing_pods_unready(self) -> None:
        """Where no placed pod of an owner is Ready, as in a crash loop, its replacements will not be either."""
        health = defaultdict(list)
        for pod in filter(is_active, filter(node_of, self.originals.values())):
            starting = dig(pod, "status", "phase") != "Running" and set(waiting_reasons(pod).values()) <= _PASSING
            health[controller_of(pod).get("uid")].append(is_healthy(pod) or starting)
        unready = {owner for owner, states in health.items() if not any(states)} & set(self._objects[kinds.REPLICA_SET])
        self.kubelet.hold("unready", lambda pod: controller_of(pod).get("uid") in unready)

    def _notice(self, kind: Kind, obj: Json, gone: bool) -> None:
        if gone:
            self._objects[kind].pop(uid_of(obj), None)
        else:
            self._objects[kind][uid_of(obj)] = obj
            if kind == kinds.NODE:
                self.nodes[name_of(obj)] = obj
            if kind == kinds.CLAIM and self._dumped is not None:
                self.provisioner.notice(obj, self.nodes, is_dumped=self.is_original(obj))
        (self.waiter.wake if kind == kinds.BUDGET else self.waiter.notice_change)()

    def _notice_pod(self, pod: Json, gone: bool) -> None:
        is_new = self._dumped is not None and not self.is_original(pod)
        if is_new and bypassed_scheduler(pod) and not self.pod_history.entry(pod):
            self._is_turned_away[uid_of(pod)] = not self._would_admit(pod)
        self.pod_history.record(pod, gone)
        # A pod from the dump keeps the status that it had, until it is deleted.
        if gone or is_terminating(pod) or (is_new and self.has_place(pod)):
            self.kubelet.notice(pod, gone)
        if is_new and not gone and self.has_place(pod):
            self._open_gates(pod)
        (self.waiter.wake if is_probe_pod(pod) else self.waiter.notice_change)()

    def _would_admit(self, pod: Json) -> bool:
        """A pod that its kubelet refuses is left Pending, since its controller would replace a failed one for ever."""
        node = self.nodes.get(node_of(pod))
        if not node or untolerated(evicting(node), entries(pod, "spec", "tolerations")):
            return False
        neighbours = [
            each for each in self.pod_history.pods() if node_of(each) == node_of(pod) and self.has_place(each)
        ]
        return not rejection(pod, node, list(filter(is_active, neighbours)))

    def _open_gates(self, pod: Json) -> None:
        """A readiness gate that is open on any pod of the dump has a controller that works."""
        gates = {gate["conditionType"] for gate in entries(pod, "spec", "readinessGates")} & self._served_gates
        if conditions := [{"type": gate, "status": "True"} for gate in gates if not holds(pod, gate)]:
            with contextlib.suppress(ApiError):
                status = {"status": {"conditions": conditions}}
                self.client.patch(pod, status, subresource="status", content_type=STRATEGIC)

    def has_place(self, pod: Json) -> bool:
        return bool(node_of(pod)) and not self._is_turned_away.get(uid_of(pod))

    def wait_until(self, look: Callable[[], object]) -> None:
        self.waiter.begin_step(None)
        try:
            self.waiter.until(look)
        except Failure as failure:
            raise NoVerdictError(
                f"after {self.waiter.timeout:g}s the copy still waits for {failure.expected}: {failure.seen}"
            ) from None

    def await_departure(self, pod: Json) -> None:
        """Until the watch has brought it, the copy would seem to be at rest."""

        def look() -> None:
            if (entry := self.pod_history.entry(pod)) and entry.left_at is None:
                raise NotYet(f"pod {name_of(pod)} to leave", "it has not")

        self.wait_until(look)

    def is_original(self, obj: Json) -> bool:
        return self._dumped is not None and uid_of(obj) in self._dumped

    def objects(self, kind: Kind) -> list[Json]:
        return list(self._objects[kind].values())

    def view(self) -> ClusterView:
        """Lists only the kinds that no watch already holds."""
        held = {kind: self.objects(kind) for kind in WATCHED} | {kinds.POD: self.pod_history.pods()}
        return ClusterView(LiveSource(self.client, ""), held)

    def _check_alive(self) -> None:
        self._check_stop()
        if self.kubelet.error:
            raise NoVerdictError(f"the simulated kubelet was refused: {self.kubelet.error}")

    def close(self) -> None:
        for informer in self._informers:
            informer.close()
        self.kubelet.close()
