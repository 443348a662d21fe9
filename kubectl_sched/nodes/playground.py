"""A few nodes and a kubelet for a sandbox that someone uses by hand."""

from kubectl_sched.kube.client import Client
from kubectl_sched.kube.informer import Informer
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.kubelet.simulator import Kubelet
from kubectl_sched.nodes.simulated import node_object
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import ARCH, HOSTNAME, OS, ZONE, Json, labels_of, name_of

_ZONES = "abc"


class Playground:
    """Runs the pods of every Ready node, except a scenario's own, which have their own kubelet."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._nodes: dict[str, Json] = {}
        self._kubelet = Kubelet(client, self._nodes.get)
        self._informers = [Informer(client, kinds.NODE, self._notice), Informer(client, kinds.POD, self._notice_pod)]

    def _notice_pod(self, pod: Json, gone: bool) -> None:
        self._kubelet.notice(pod, gone)

    def _notice(self, node: Json, gone: bool) -> None:
        if marks.RUN in labels_of(node):
            return
        if gone:
            self._nodes.pop(name_of(node), None)
        else:
            self._nodes[name_of(node)] = node
        self._kubelet.review_all()

    def add_nodes(self, count: int) -> None:
        for index in range(count):
            name = f"node-{index}"
            labels = {HOSTNAME: name, OS: "linux", ARCH: "amd64", ZONE: f"zone-{_ZONES[index % len(_ZONES)]}"}
            self._client.create(node_object(name, labels, [], {}))

    def close(self) -> None:
        for informer in self._informers:
            informer.close()
        self._kubelet.close()
