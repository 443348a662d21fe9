"""A few nodes and a kubelet for a sandbox that someone uses by hand."""

from kubectl_sched.kube.client import Client
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.kubelet.simulator import Kubelet
from kubectl_sched.nodes.simulated import node_object
from kubectl_sched.observe.cluster import WatchedCluster
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import ARCH, HOSTNAME, OS, ZONE, Json, labels_of, name_of

_ZONES = "abc"


class Playground(WatchedCluster):
    """Runs the pods of every Ready node, except a scenario's own, which have their own kubelet."""

    kubelet: Kubelet

    def __init__(self, client: Client) -> None:
        super().__init__(client, timeout=0.0, check_stop=lambda: None)
        self._nodes: dict[str, Json] = {}
        self.kubelet = Kubelet(client, self._nodes.get)
        self.watch(kinds.NODE, self._notice_node)
        self.watch_pods()

    def _notice_pod(self, pod: Json, gone: bool) -> None:
        """It keeps no history, which would grow for as long as the sandbox stays."""
        self.tell_kubelet(pod, gone)

    def _notice_node(self, node: Json, gone: bool) -> None:
        if marks.RUN in labels_of(node):
            return
        if gone:
            self._nodes.pop(name_of(node), None)
        else:
            self._nodes[name_of(node)] = node
        self.kubelet.review_all()

    def add_nodes(self, count: int) -> None:
        for index in range(count):
            name = f"node-{index}"
            labels = {HOSTNAME: name, OS: "linux", ARCH: "amd64", ZONE: f"zone-{_ZONES[index % len(_ZONES)]}"}
            self.client.create(node_object(name, labels, [], {}))
