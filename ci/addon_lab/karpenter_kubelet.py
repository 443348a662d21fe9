"""The simulated kubelet of the nodes that Karpenter's kwok provider creates."""

import contextlib

from ci.addon_lab.karpenter_instances import capacity_of
from kubectl_sched.kube.client import STRATEGIC, ApiError, Client
from kubectl_sched.kube.informer import Informer
from kubectl_sched.nodes.kubelet.simulator import Kubelet
from kubectl_sched.nodes.simulated import advertising, node_condition
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, holds, labels_of, name_of

_LAUNCHED = "kwok.x-k8s.io/node=fake"


class LaunchedNodes:
    """Marks each Ready, with its instance type's capacity and devices, and runs its pods."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._nodes: dict[str, Json] = {}
        self._kubelet = Kubelet(client, self._nodes.get)
        self._mirrors = [
            Informer(client, kinds.NODE, self._notice, labels=_LAUNCHED),
            Informer(client, kinds.POD, self._kubelet.notice),
        ]

    def _notice(self, node: Json, gone: bool) -> None:
        name = name_of(node)
        if gone:
            self._nodes.pop(name, None)
        elif holds(node, "Ready"):
            is_new = name not in self._nodes
            self._nodes[name] = node
            if is_new:
                self._kubelet.review_all()
        else:
            self._adopt(node)

    def _adopt(self, node: Json) -> None:
        """The provider gives a node its pods' requests as its capacity, which would defeat a pool's limits."""
        patch = advertising(capacity_of(labels_of(node)["node.kubernetes.io/instance-type"]))
        patch["status"]["conditions"] = [node_condition("Ready", "True")]
        # A late write must not undo a scenario's. After a conflict the watch brings the newer state.
        patch["metadata"] = {"resourceVersion": node["metadata"]["resourceVersion"]}
        with contextlib.suppress(ApiError):
            self._client.patch(node, patch, subresource="status", content_type=STRATEGIC)

    def close(self) -> None:
        for mirror in self._mirrors:
            mirror.close()
        self._kubelet.close()
