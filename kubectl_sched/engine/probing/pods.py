"""Pods that the engine makes for evidence of its own."""

import contextlib
import secrets
from collections.abc import Iterator

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.settle import refused_by_cluster
from kubectl_sched.kube.client import ApiError
from kubectl_sched.nodes import marks
from kubectl_sched.observe.pod_history import Entry
from kubectl_sched.outcomes import NotYet
from kubectl_sched.rules.objects import Json, dig
from kubectl_sched.rules.pods import scheduler_message, state_of


def probe_pod(context: ScenarioContext, role: str, spec: Json) -> Json:
    metadata = {"name": f"{role}-{secrets.token_hex(4)}", "labels": {marks.PROBE: role}}
    manifest = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": {"containers": [{"name": role}]} | spec,
    }
    return context.renderer.render(manifest, namespaced=True)


@contextlib.contextmanager
def temporary_pod(context: ScenarioContext, *alternatives: Json) -> Iterator[Json]:
    """Creates the first of the pods that is accepted, and removes it afterwards."""
    refusals = []
    for pod in alternatives:
        try:
            created = context.client.create(pod).body
        except ApiError as error:
            refusals.append(error.message)
            continue
        try:
            yield created
        finally:
            context.client.delete(created, force=True)
        return
    raise refused_by_cluster(context, "a pod that the verdict needs as evidence", refusals[0])


def judged(context: ScenarioContext, pod: Json) -> Json:
    """The pod once the scheduler has bound or refused it."""

    def look() -> Json:
        entry = context.pod_history.entry(pod) or Entry(pod, 0.0)
        if state_of(entry.pod) in ("unjudged", "gated"):
            scheduler = dig(pod, "spec", "schedulerName")
            why = scheduler_message(entry.pod) or f"the scheduler '{scheduler}' seems absent"
            raise NotYet("the scheduler to judge a new pod", f"no verdict: {why}")
        return entry.pod

    return context.waiter.until(look)
