"""Where the nodes that a scenario's pods run on come from: the cluster, the simulation, or Karpenter."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import tenacity

from kubectl_sched.kube.client import ApiError, Client
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, branch, name_of


class NodeSource(ABC):
    @property
    @abstractmethod
    def are_simulated(self) -> bool: ...

    @abstractmethod
    def present(self) -> list[Json]: ...

    def names_ever(self) -> set[str]:
        """With those of nodes that have gone."""
        return set(map(name_of, self.present()))

    def label_key(self, key: str) -> str:
        """The key under which these nodes carry a label."""
        return key

    def has_kubelet(self, name: str) -> bool:
        return True


class RealNodes(NodeSource):
    """The cluster's own, which no step may change."""

    are_simulated = False

    def __init__(self, nodes: list[Json]) -> None:
        self.nodes = nodes  # as last asked after

    def present(self) -> list[Json]:
        return self.nodes


class OwnNodes(NodeSource):
    """Nodes that exist only for one scenario, whose steps may change them."""

    def __init__(self, client: Client) -> None:
        self._client = client

    @abstractmethod
    def patch(self, name: str, patch: Json, *, dry_run: bool = False) -> None:
        """A status patch merges conditions by type, so that those set by others stay."""

    @tenacity.retry(
        retry=tenacity.retry_if_exception(lambda error: isinstance(error, ApiError) and error.status == 409),
        stop=tenacity.stop_after_attempt(20),
        reraise=True,
    )
    def edit(self, name: str, change: Callable[[Json], Json], *, dry_run: bool = False) -> None:
        """For taints, which controllers also rewrite as a whole list."""
        if (node := self._client.find(kinds.NODE, name)) is None:
            raise ApiError(404, {"message": f"the node {name} no longer exists"})
        patch = change(node)
        branch(patch, "metadata")["resourceVersion"] = node["metadata"]["resourceVersion"]
        self.patch(name, patch, dry_run=dry_run)
