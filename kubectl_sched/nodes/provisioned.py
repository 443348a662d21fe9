"""The nodes that Karpenter launches for a scenario's own NodePools."""

from collections.abc import Callable

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import STRATEGIC, Client
from kubectl_sched.kube.informer import Informer
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.source import OwnNodes
from kubectl_sched.rules import kinds
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, dig, labels_of, name_of

NODE_POOL = Kind("karpenter.sh/v1", "NodePool", "nodepools", False)
NODE_CLAIM = Kind("karpenter.sh/v1", "NodeClaim", "nodeclaims", False)
KWOK_GROUP = "karpenter.kwok.sh"
INSTANCE_SECONDS = 300.0  # enough for a cloud to start or stop a machine

POOL_NAME = "karpenter.sh/nodepool"


def is_provisioned(node: Json) -> bool:
    return marks.POOL in labels_of(node)


def has_machine(node: Json) -> bool:
    return not str(dig(node, "spec", "providerID")).startswith("kwok://")


class ProvisionedNodes(OwnNodes):
    """They are only watched. Their kubelet is the cluster's, and Karpenter alone adds and removes them."""

    def __init__(self, client: Client, suffix: str, on_change: Callable[[], None]) -> None:
        super().__init__(client)
        self._suffix, self._on_change = suffix, on_change
        self._selector = f"{marks.POOL}={suffix}"
        self._present: dict[str, Json] = {}
        self.ever: dict[str, Json] = {}  # by name, as last seen
        self._informer = Informer(client, kinds.NODE, self._notice, labels=self._selector)

    def _notice(self, node: Json, gone: bool) -> None:
        self.ever = self.ever | {name_of(node): node}
        if gone:
            self._present.pop(name_of(node), None)
        else:
            self._present[name_of(node)] = node
        self._on_change()

    @property
    def are_simulated(self) -> bool:
        return not all(map(has_machine, self.ever.values()))

    def present(self) -> list[Json]:
        return sorted(self._present.copy().values(), key=name_of)

    def names_ever(self) -> set[str]:
        return set(self.ever)

    def names_in(self, pools: list[str]) -> list[str]:
        wanted = {f"{pool}-{self._suffix}" for pool in pools}
        return [name_of(node) for node in self.present() if labels_of(node).get(POOL_NAME) in wanted]

    def patch(self, name: str, patch: Json, *, dry_run: bool = False) -> None:
        if has_machine(node := self.ever[name]):
            raise NoVerdictError(f"the node {name} is a real one, which no step may change")
        subresource = "status" if "status" in patch else ""
        self._client.patch(node, patch, subresource=subresource, content_type=STRATEGIC, dry_run=dry_run)

    def close(self) -> None:
        self._informer.close()
