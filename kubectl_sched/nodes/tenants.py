"""Other people's pods on a real node whose devices or host ports a scenario counts on."""

from kubectl_sched.kube.client import Client
from kubectl_sched.kube.informer import Informer
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.node_matcher import NodeMatcher
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, labels_of, name_of, namespace_of, uid_of
from kubectl_sched.rules.pods import host_ports, is_device, requests_of
from kubectl_sched.scenario.format.file import DeclaredNode


def pods_on(client: Client, node_name: str) -> list[Json]:
    return client.list_all(kinds.POD, fields=f"spec.nodeName={node_name}")


def _is_contending(pod: Json) -> bool:
    return bool(host_ports(pod["spec"])) or any(map(is_device, requests_of(pod["spec"])))


class TenantWatch:
    """A watch, because a tenant can take a device and free it again between two looks."""

    def __init__(
        self, client: Client, matcher: NodeMatcher, declared: DeclaredNode, node: Json, own_namespace: str
    ) -> None:
        self._client, self._matcher, self._declared, self._node = client, matcher, declared, node
        self._own_namespace = own_namespace  # with which the names of the scenario's other namespaces begin
        self._pods: dict[str, Json] = {}
        self._has_listed = False
        self.clash = ""  # the first change after which the node no longer suited the scenario
        self._informer = Informer(client, kinds.POD, self._notice, fields=f"spec.nodeName={name_of(node)}")
        self._has_listed = True

    def shortage(self) -> str:
        return self._matcher.shortage(self._declared, self._node, list(self._pods.copy().values()))

    def _is_tenant(self, pod: Json) -> bool:
        """Under the node's lock, another scenario's pod holds a device only if it was kept or is stuck."""
        is_own = namespace_of(pod).startswith(self._own_namespace)
        return not is_own and (marks.RUN not in labels_of(pod) or _is_contending(pod))

    def _notice(self, pod: Json, gone: bool) -> None:
        if not self._is_tenant(pod):
            return
        if gone:
            self._pods.pop(uid_of(pod), None)
        else:
            self._pods[uid_of(pod)] = pod
        if self._has_listed and not self.clash and _is_contending(pod) and (shortage := self.shortage()):
            self.clash = f"pod {namespace_of(pod)}/{name_of(pod)} left the node {name_of(self._node)} {shortage}"

    def ask(self) -> str:
        """The clash by the server's own word, which includes pods that the scheduler holds room for."""
        name = name_of(self._node)
        pods = pods_on(self._client, name) + self._client.list_all(kinds.POD, fields=f"status.nominatedNodeName={name}")
        tenants = {uid_of(pod): pod for pod in pods if self._is_tenant(pod)}
        shortage = self._matcher.shortage(self._declared, self._node, list(tenants.values()))
        return self.clash or (shortage and f"other people's pods left the node {name} {shortage}")

    def close(self) -> None:
        self._informer.close()
