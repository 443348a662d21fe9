"""The status that the simulated kubelet reports, in the shape of a real one's."""

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.nodes.simulated import timestamp
from kubectl_sched.rules.objects import Json, condition, dig, entries, name_of
from kubectl_sched.rules.pods import is_sidecar


def running(pod: Json, *, containers_ready: bool, ready: bool) -> Json:
    return _status(pod, "Running", {"running": {"startedAt": timestamp()}}, containers_ready, ready)


def finished(pod: Json, exit_code: int) -> Json:
    return _status(pod, "Failed" if exit_code else "Succeeded", _terminated(exit_code), False, False)


def restarted(pod: Json, container: str, times: int) -> Json:
    for field in ("initContainerStatuses", "containerStatuses"):
        statuses = {each["name"]: each for each in entries(pod, "status", field)}
        if status := statuses.get(container):
            statuses[container] = status | {"restartCount": status["restartCount"] + times, "lastState": _terminated(1)}
            return {field: list(statuses.values())}
    raise NoVerdictError(f"pod {name_of(pod)} has no container '{container}' to restart")


def _terminated(exit_code: int) -> Json:
    reason = "Error" if exit_code else "Completed"
    return {"terminated": {"exitCode": exit_code, "reason": reason, "finishedAt": timestamp()}}


def _status(pod: Json, phase: str, state: Json, containers_ready: bool, ready: bool) -> Json:
    now = timestamp()
    conditions = {
        "PodScheduled": True,
        "PodReadyToStartContainers": phase == "Running",
        "Initialized": True,
        "ContainersReady": containers_ready,
        "Ready": ready,
    }
    return {
        "phase": phase,
        "startTime": dig(pod, "status", "startTime") or now,
        "conditions": [
            {"type": kind, "status": str(met), "lastTransitionTime": now}
            for kind, met in conditions.items()
            if condition(pod, kind).get("status") != str(met)
        ],
        "initContainerStatuses": [
            _container(pod, each, *((state, containers_ready) if is_sidecar(each) else (_terminated(0), True)))
            for each in entries(pod, "spec", "initContainers")
        ],
        "containerStatuses": [
            _container(pod, each, state, containers_ready) for each in entries(pod, "spec", "containers")
        ],
    }


def _container(pod: Json, container: Json, state: Json, ready: bool) -> Json:
    earlier = entries(pod, "status", "initContainerStatuses") + entries(pod, "status", "containerStatuses")
    restarts = sum(each["restartCount"] for each in earlier if each["name"] == container["name"])
    identity = {"name": container["name"], "image": container["image"], "imageID": ""}
    return identity | {"restartCount": restarts, "started": "running" in state, "ready": ready, "state": state}
