"""Which workload a pod belongs to."""

from collections import defaultdict
from collections.abc import Iterable

from kubectl_sched.rules.objects import TEMPLATE_HASH, Json, controller_of, labels_of, name_of, namespace_of

Key = tuple[str, str, str]  # namespace, kind and name


def owner_key(obj: Json) -> Key:
    """The namespace, kind and name of the workload that a pod belongs to; of the pod itself if it has none."""
    owner, revision = controller_of(obj), labels_of(obj).get(TEMPLATE_HASH)
    kind, name = owner.get("kind") or obj["kind"], owner.get("name") or name_of(obj)
    if kind == "ReplicaSet" and revision and name.endswith(f"-{revision}"):
        kind, name = "Deployment", name.removesuffix(f"-{revision}")
    return namespace_of(obj), kind, name


def template_key(pod: Json) -> Key:
    """The same for pods that differ only in their names, as those of one ReplicaSet or Job do."""
    owner = controller_of(pod)
    if owner.get("kind") in ("ReplicaSet", "Job"):
        return namespace_of(pod), owner["kind"], owner["name"]
    return key_of(pod)


def key_of(workload: Json) -> Key:
    return namespace_of(workload), workload["kind"], name_of(workload)


def title_of(key: Key) -> str:
    return "/".join(filter(None, key))


def families_of(pods: Iterable[Json]) -> dict[Key, list[Json]]:
    """Each pod under its own key, its controller's and its workload's."""
    families = defaultdict(list)
    for pod in pods:
        owner = controller_of(pod)
        for key in {key_of(pod), (namespace_of(pod), owner.get("kind", ""), owner.get("name", "")), owner_key(pod)}:
            families[key].append(pod)
    return families
