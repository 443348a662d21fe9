"""The finalizers that a scenario wrote itself. No controller will remove them, so the clean-up has to."""

import json
from collections.abc import Iterator
from typing import Any

from kubectl_sched.kube.client import ApiError, Client
from kubectl_sched.kube.listing import list_if_permitted
from kubectl_sched.nodes import marks
from kubectl_sched.rules import kinds
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, annotations_of, branch, dig, is_terminating, pod_templates
from kubectl_sched.rules.storage import claims_in
from kubectl_sched.run.ownership import written_by_a_run
from kubectl_sched.validation import as_list

# The controller-manager removes these once that is safe, whoever wrote them.
_PROTECTIONS = ("kubernetes.io/pvc-protection", "kubernetes.io/pv-protection")
NAMESPACED_KINDS = [kind for kind in kinds.BUILT_IN if kind.namespaced]


def _finalizers_of(holder: Json) -> list[Any]:
    return list(as_list(dig(holder, "metadata", "finalizers") or []))


def _templates_in(obj: Json) -> Iterator[tuple[Kind, Json]]:
    """With the kind of object that a controller makes from each."""
    yield from ((kinds.POD, template) for template in pod_templates(obj) if template is not obj)
    yield from ((kinds.CLAIM, claim) for claim in claims_in(obj) if claim is not obj)
    if isinstance(job := dig(obj, "spec", "jobTemplate"), dict):
        yield kinds.JOB, job


def kinds_with_finalizers(manifests: list[Json]) -> set[Kind]:
    found = {kind for manifest in manifests for kind, template in _templates_in(manifest) if _finalizers_of(template)}
    for manifest in filter(_finalizers_of, manifests):
        if kind := kinds.built_in(manifest["apiVersion"], manifest["kind"]):
            found.add(kind)
    return found


def note_finalizers_of_templates(obj: Json) -> None:
    """The API server will record them as a controller's, which copies them from the template."""
    for _, template in _templates_in(obj):
        if written := _finalizers_of(template):
            branch(template, "metadata", "annotations")[marks.FINALIZERS] = ",".join(map(str, written))


def release(client: Client, obj: Json) -> None:
    """Takes the scenario's finalizers off a deleted object, which must come with its managedFields."""
    recorded, noted = written_by_a_run(obj, "f:finalizers"), annotations_of(obj).get(marks.FINALIZERS, "").split(",")
    kept = [
        name
        for name in _finalizers_of(obj)
        if name in _PROTECTIONS or not (name in noted or f"v:{json.dumps(name)}" in recorded)
    ]
    if not is_terminating(obj) or kept == _finalizers_of(obj):
        return
    try:
        client.patch(obj, {"metadata": {"resourceVersion": obj["metadata"]["resourceVersion"], "finalizers": kept}})
    except ApiError as error:
        if error.status not in (404, 409):  # After a conflict, the sweep looks again.
            raise


def release_all_in(client: Client, namespace: str, of_kinds: list[Kind]) -> None:
    for kind in of_kinds:
        for obj in list_if_permitted(client, kind, namespace):
            release(client, obj)
