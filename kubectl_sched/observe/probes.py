"""Pods that exist only to get a fresh answer from the scheduler."""

import contextlib
import copy
import secrets
from collections.abc import Callable, Iterator

from kubectl_sched.diagnosis.scheduler_message import has_unknown_wording, reasons_in
from kubectl_sched.nodes import marks
from kubectl_sched.observe.cluster import WatchedCluster
from kubectl_sched.outcomes import NotYet
from kubectl_sched.rules.objects import Json, annotations_of, dig, labels_of, name_of, uid_of
from kubectl_sched.rules.pods import node_of, scheduler_message, state_of
from kubectl_sched.rules.selectors import without_merged_keys

NEVER_FREE = "kubectl-sched.example/barrier"


def probe_manifest(role: str, spec: Json) -> Json:
    metadata = {"name": f"{role}-{secrets.token_hex(4)}", "labels": {marks.PROBE: role}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [{"name": role}]} | spec}


def clone_of(pod: Json) -> Json:
    """A pod's own verdict goes stale, and its clone's cannot be."""
    clone = probe_manifest("clone", copy.deepcopy(pod["spec"]))
    without_merged_keys(clone["spec"])
    # With a controller of its own, the clone is not adopted by the subject's ReplicaSet.
    owner = {"apiVersion": "v1", "kind": "Pod", "name": name_of(pod), "uid": uid_of(pod), "controller": True}
    clone["metadata"] |= {
        "namespace": pod["metadata"]["namespace"],
        "labels": labels_of(pod) | labels_of(clone),
        "annotations": annotations_of(pod),
        "ownerReferences": [owner],
    }
    return clone


@contextlib.contextmanager
def temporary_pod(cluster: WatchedCluster, manifest: Json) -> Iterator[Json]:
    pod = cluster.client.create(manifest).body
    try:
        yield pod
    finally:
        cluster.client.delete(pod, force=True)


def verdict_on(cluster: WatchedCluster, manifest: Json) -> Json:
    """Creates the pod, and returns it as it was once the scheduler had bound or refused it."""
    with temporary_pod(cluster, manifest) as pod:
        return await_verdict(cluster, pod)


def await_verdict(cluster: WatchedCluster, pod: Json) -> Json:
    def look() -> Json:
        entry = cluster.pod_history.entry(pod)
        now = entry.pod if entry else pod
        if state_of(now) in ("unjudged", "gated") and not (scheduler_message(now) and cluster.stays_as_it_is(now)):
            why = scheduler_message(now) or f"the scheduler '{dig(pod, 'spec', 'schedulerName')}' seems absent"
            raise NotYet("the scheduler to judge a new pod", f"no verdict: {why}")
        return now

    return cluster.waiter.until(look)


def wait_for_scheduler(
    cluster: WatchedCluster, label_a_node: Callable[[str], None], ask: Callable[[Json], Json]
) -> int:
    """Returns once the scheduler has seen every change to a node so far, with the number of nodes that it selected.

    The scheduler reads those changes in order, so once it has seen a new label it has seen the rest. A sentinel selects
    that label and asks for a resource that no node has: the shortage in its verdict shows that the label matched.
    """
    token = secrets.token_hex(4)
    label_a_node(token)
    spec = {
        "nodeSelector": {marks.BARRIER: token},
        "tolerations": [{"operator": "Exists"}],
        "containers": [{"name": "sentinel", "resources": {"limits": {NEVER_FREE: 1}}}],
    }

    def look() -> int:
        verdict = ask(probe_manifest("sentinel", spec))
        reasons = reasons_in(scheduler_message(verdict))
        selected = max((reason.nodes or 0 for reason in reasons if reason.is_shortage), default=0)
        if not selected and not node_of(verdict):
            expected = "the scheduler to see the nodes as they are now"
            raise NotYet(expected, scheduler_message(verdict), in_other_words=has_unknown_wording(reasons))
        return selected

    return cluster.waiter.until(look)
