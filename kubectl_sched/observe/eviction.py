"""One call of the Eviction API, and what its answer means."""

from dataclasses import dataclass

import tenacity

from kubectl_sched.kube.client import ApiError, Client
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, name_of, namespace_of, uid_of


@dataclass(frozen=True)
class Eviction:
    pod: Json
    refusal: ApiError | None = None
    was_gone: bool = False  # the pod had left, or been replaced under its name, before the call


@tenacity.retry(
    retry=tenacity.retry_if_exception(lambda error: isinstance(error, ApiError) and error.status == 409),
    stop=tenacity.stop_after_attempt(5),
    reraise=True,
)
def request_eviction(client: Client, pod: Json) -> Eviction:
    """A conflict over a pod that is still there is one over its budget's status, and says nothing yet."""
    try:
        client.evict(pod)
    except ApiError as error:
        if error.status not in (404, 409):
            return Eviction(pod, refusal=error)
        namesakes = client.list_all(kinds.POD, namespace_of(pod), fields=f"metadata.name={name_of(pod)}")
        if uid_of(pod) in map(uid_of, namesakes):
            raise
        return Eviction(pod, was_gone=True)
    return Eviction(pod)
