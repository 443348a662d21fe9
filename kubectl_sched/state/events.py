"""The one thing that is read from events: why a controller could not create a pod."""

from kubectl_sched.kube.client import ApiError, Client
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, name_of, namespace_of


def creation_refusal(client: Client, workload: Json) -> str:
    return next(reversed(failed_creations(client, workload)), "")


def failed_creations(client: Client, workload: Json) -> list[str]:
    """Oldest first."""
    try:
        events = client.list_all(kinds.EVENT, namespace_of(workload), fields="reason=FailedCreate")
    except ApiError:
        return []

    def is_about_it(subject: Json) -> bool:
        if (subject.get("kind"), workload["kind"]) == ("ReplicaSet", "Deployment"):
            return bool(subject.get("name", "").rpartition("-")[0] == name_of(workload))
        return (subject.get("kind"), subject.get("name")) == (workload["kind"], name_of(workload))

    own = sorted(
        (each.get("lastTimestamp") or "", each.get("message", ""))
        for each in events
        if is_about_it(each["involvedObject"])
    )
    return [message for _, message in own]
