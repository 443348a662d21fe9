"""Finds and removes what runs have left on a cluster."""

import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from kubectl_sched.engine.outcomes import Failure, NotYet
from kubectl_sched.engine.run import machine_identity
from kubectl_sched.engine.waiting import Waiter
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import ApiError, Client
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.provisioned import (
    INSTANCE_SECONDS,
    KWOK_GROUP,
    NODE_CLAIM,
    NODE_POOL,
    has_machine,
    is_provisioned,
)
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import (
    Json,
    annotations_of,
    dig,
    entries,
    is_terminating,
    labels_of,
    name_of,
    reference_to,
)
from kubectl_sched.text import some

_SILENT_SECONDS = 120.0  # twelve missed heartbeats, which also allows for clocks that differ
_RELIST_SECONDS = 2.0
_ALWAYS_LISTED = (kinds.NAMESPACE, kinds.NODE, kinds.PRIORITY_CLASS)
_NEVER_KEPT = (NODE_POOL, NODE_CLAIM, kinds.NODE)  # pools first, so that no claim is replaced


def is_alive(namespace: Json) -> bool:
    """Whether the run that made a namespace is still going."""
    annotations = annotations_of(namespace)
    pid, _, machine = annotations.get(marks.OWNER, "").partition(" ")
    if machine == machine_identity() and pid.isdecimal():
        return _process_exists(int(pid))
    try:
        silence = datetime.now(UTC) - datetime.fromisoformat(annotations.get(marks.HEARTBEAT, ""))
    except (ValueError, TypeError):
        return False
    return silence.total_seconds() < _SILENT_SECONDS


def _process_exists(pid: int) -> bool:
    with contextlib.suppress(OSError):
        # A killed process stays in the table until its parent asks after it.
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def objects_by_run(client: Client, selector: str = marks.RUN) -> dict[str, list[Json]]:
    found = defaultdict(list)
    # Namespaces last: a live run's are older than its other objects, so none of those is seen without one.
    for kind in dict.fromkeys((*_NEVER_KEPT, *kinds.SHAREABLE, kinds.NAMESPACE)):
        try:
            listed = client.list_all(kind, labels=f"{selector},{marks.SCENARIO}")
        except ApiError as error:
            # What this user may not list they cannot have made, and its namespace owns it anyway.
            if kind in _ALWAYS_LISTED or error.status not in (403, 404):
                raise
            continue
        for obj in listed:
            found[labels_of(obj)[marks.RUN]].append(obj)
    return found


def clean_up(client: Client, timeout: float, *, force: bool) -> Iterator[str]:
    """Removes every dead run's objects, saying what it does."""
    client.connect()
    yield f"Context {client.target.context}, server {client.target.public_server}"
    runs = objects_by_run(client)
    remaining = []
    for run_id, objects in runs.items():
        if not force and any(is_alive(each) for each in objects if each["kind"] == "Namespace"):
            yield f"Run {run_id} is still going, so it is spared; --force would remove it."
            continue
        yield f"Removing what run {run_id} left: {some(map(reference_to, objects), 20)}"
        remaining += sweep(client, run_id, timeout, spare_kept=False)
    if remaining:
        raise NoVerdictError("\n".join(["the clean-up did not finish. Remaining:", *remaining]))
    yield "Done." if runs else "Nothing to remove."


def remove_simulated_nodes(client: Client, selector: str, also_once_named: Iterable[str] = ()) -> None:
    """Nodes first, so that no pod is bound anew. No kubelet will ever let their pods go, so they are forced."""
    nodes = [node for node in client.list_all(kinds.NODE, labels=selector) if _is_simulated(node)]
    for node in nodes:
        client.delete(node)
    for name in {*map(name_of, nodes), *also_once_named}:
        for pod in client.list_all(kinds.POD, fields=f"spec.nodeName={name}"):
            client.delete(pod, force=True)


def _is_simulated(node: Json) -> bool:
    return bool(dig(node, "spec", "providerID") == f"kwok://{name_of(node)}") and not is_provisioned(node)


def sweep(client: Client, run_id: str, timeout: float, *, spare_kept: bool) -> list[str]:
    """Removes a run's objects and waits for them to go. Returns what remains, with the reason."""
    selector = f"{marks.RUN}={run_id}"
    refusals: dict[str, str] = {}
    remaining: list[str] = []
    never_kept = [kind.name for kind in _NEVER_KEPT]
    objects: list[Json] = []

    listed_at = 0.0

    def look() -> None:
        nonlocal objects, listed_at
        # Most of the wait is for namespaces, which one request can look for.
        if time.monotonic() - listed_at < _RELIST_SECONDS and _is_any_still_leaving(client, objects, selector):
            raise NotYet("nothing left", "something")
        listed_at = time.monotonic()
        objects = objects_by_run(client, selector)[run_id]
        kept = {labels_of(each)[marks.SCENARIO] for each in objects if spare_kept and marks.KEPT in labels_of(each)}
        objects = [
            each for each in objects if each["kind"] in never_kept or labels_of(each)[marks.SCENARIO] not in kept
        ]
        objects = [each for each in objects if each["kind"] != "Node" or _is_simulated(each) or is_provisioned(each)]
        has_claims = any(each["kind"] == NODE_CLAIM.name for each in objects)
        for obj in objects:
            try:
                if obj["kind"] != "Node" or not is_provisioned(obj):
                    _remove(client, obj, selector)
                elif not has_claims and not has_machine(obj):
                    client.delete(obj)  # kwok made it after its claim had gone. Any other is Karpenter's to end.
            except ApiError as error:
                refusals[reference_to(obj)] = error.message
        remaining[:] = [
            f"{reference_to(each)}: {refusals.get(reference_to(each)) or _obstacle(each)}" for each in objects
        ]
        if objects:
            raise NotYet("nothing left", "something", final=all(reference_to(each) in refusals for each in objects))

    with contextlib.suppress(Failure):
        Waiter(timeout, lambda: None, longest_pause=0.1).until(look)
    if any(map(_is_instance, objects)):
        with contextlib.suppress(Failure):
            Waiter(INSTANCE_SECONDS, lambda: None, longest_pause=5.0).until(look)
    return remaining


def _is_any_still_leaving(client: Client, objects: list[Json], selector: str) -> bool:
    leaving = {name_of(each) for each in objects if each["kind"] == "Namespace"}
    return bool(leaving and leaving.intersection(map(name_of, client.list_all(kinds.NAMESPACE, labels=selector))))


def _is_instance(obj: Json) -> bool:
    return bool(obj["kind"] == NODE_CLAIM.name and dig(obj, "spec", "nodeClassRef", "group") != KWOK_GROUP)


def _remove(client: Client, obj: Json, selector: str) -> None:
    if obj["kind"] == "Node":
        remove_simulated_nodes(client, selector)
    elif not is_terminating(obj):
        client.delete(obj)
    elif obj["kind"] == "Namespace":
        # A pod bound just as its simulated node went would otherwise wait a minute for the collector.
        for pod in client.list_all(kinds.POD, name_of(obj)):
            if str(dig(pod, "spec", "nodeName")).endswith(f"-{labels_of(obj)[marks.SCENARIO]}"):
                client.delete(pod, force=True)


def _obstacle(obj: Json) -> str:
    if obj["kind"] == "Namespace":
        said = [each.get("message", "") for each in entries(obj, "status", "conditions") if each["status"] == "True"]
        return "; ".join(said) or "still terminating, and the controller-manager seems absent"
    if obj["kind"] == NODE_CLAIM.name or is_provisioned(obj):
        return "Karpenter has not ended it, so its instance may still be running"
    return f"waiting for the finalizers {dig(obj, 'metadata', 'finalizers')}"
