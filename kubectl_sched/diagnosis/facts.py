"""A source of objects that an explanation can lean on even where kinds are missing."""

from functools import cached_property

from kubectl_sched.diagnosis.explain_pod import explain_pod
from kubectl_sched.diagnosis.world import World
from kubectl_sched.rules import kinds
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, name_of, namespace_of
from kubectl_sched.rules.owners import Key, families_of, key_of
from kubectl_sched.state import shapes
from kubectl_sched.state.source import DeniedError, LackingError, Source, resource_name


class Facts:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.unknown: set[str] = set()  # kinds that were wanted and could not be had
        self._accounts: dict[Key, list[str]] = {}

    def maybe(self, kind: Kind, namespace: str = "") -> list[Json] | None:
        try:
            found = self._source.objects(kind)
        except (LackingError, DeniedError):
            self.unknown.add(resource_name(kind))
            return None
        return [each for each in found if namespace_of(each) == namespace] if namespace else found

    def all(self, kind: Kind, namespace: str = "") -> list[Json]:
        return self.maybe(kind, namespace) or []

    @cached_property
    def world(self) -> World:
        world = World(self.all(kinds.NODE), self.all(kinds.POD))
        volumes = (volume for pod in world.pods for volume in pod["spec"].get("volumes", []))
        if any("persistentVolumeClaim" in each or "ephemeral" in each for each in volumes):
            world.claims, world.volumes = self.maybe(kinds.CLAIM), self.maybe(kinds.VOLUME)
            world.storage_classes = self.maybe(kinds.STORAGE_CLASS)
            world.csi_nodes = self.all(shapes.CSI_NODE)
        if any("resourceClaims" in pod["spec"] for pod in world.pods):
            world.device_claims, world.slices = self.maybe(shapes.RESOURCE_CLAIM), self.maybe(kinds.RESOURCE_SLICE)
            world.templates = self.maybe(shapes.RESOURCE_CLAIM_TEMPLATE)
            world.device_classes = self.maybe(kinds.DEVICE_CLASS)
        if any("namespaceSelector" in str(pod["spec"].get("affinity")) for pod in world.pods):
            world.namespaces = self.all(kinds.NAMESPACE)
        return world

    def account(self, pod: Json) -> list[str]:
        """Kept, since it weighs every node, and a result tells it both in words and in its picture."""
        if (key := key_of(pod)) not in self._accounts:
            self._accounts[key] = explain_pod(pod, self.world)
        return self._accounts[key]

    @cached_property
    def _families(self) -> dict[Key, list[Json]]:
        return families_of(self.world.pods)

    def pods_of(self, key: Key) -> list[Json]:
        return sorted(self._families.get(key, []), key=name_of)
