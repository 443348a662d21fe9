"""Waits until the copy has nothing left to do. The first FailedScheduling is not the verdict."""

import contextlib
import secrets
from collections import Counter, defaultdict

from kubectl_sched.diagnosis.budgets import is_unworkable
from kubectl_sched.diagnosis.explain_drain import budgets_of, slow_finalizers
from kubectl_sched.diagnosis.explain_pod import DEFAULT_SCHEDULER
from kubectl_sched.diagnosis.fit.volumes import pvc_names
from kubectl_sched.engine.probing.barriers import nodes_selected, sentinel_spec
from kubectl_sched.engine.probing.pending import clone_of
from kubectl_sched.kube.client import ApiError
from kubectl_sched.nodes import marks
from kubectl_sched.observe.rollouts import unfinished_work
from kubectl_sched.outcomes import NotYet
from kubectl_sched.rehearsal.copy.cluster_copy import ClusterCopy
from kubectl_sched.rehearsal.copy.stand_ins import skeleton
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import (
    Json,
    condition,
    controller_of,
    dig,
    holds,
    is_observed,
    name_of,
    namespace_of,
    uid_of,
)
from kubectl_sched.rules.owners import families_of, key_of, title_of
from kubectl_sched.rules.pods import is_finished, is_healthy, node_of, state_of
from kubectl_sched.rules.taints import mirrors_conditions
from kubectl_sched.state.events import creation_refusal

OWN_NAMESPACE = "kubectl-sched-rehearsal"
_AT_REST = "the copy to come to rest"
# One workload in a state that nobody foresaw must not hold up every verdict. It can only fail by this, never pass.
_STALLED_SECONDS = 25.0


def wait_until_settled(copy: ClusterCopy) -> None:
    copy.wait_until(lambda: _require_rest(copy))


def _require_rest(copy: ClusterCopy) -> None:
    changes = copy.waiter.changes
    if not copy.waiter.has_paused or not copy.kubelet.is_idle:
        raise NotYet(_AT_REST, "objects were still changing")
    for node in copy.objects(kinds.NODE):
        if holds(node, "Ready") and not mirrors_conditions(node):
            raise NotYet(_AT_REST, f"the taints of {name_of(node)} do not match its conditions")
    pods = copy.pod_history.pods()
    for pod in pods:
        if not _rests(copy, pod):
            raise NotYet(_AT_REST, f"pod {namespace_of(pod)}/{name_of(pod)} is {state_of(pod)}")
    _require_controllers_done(copy, pods)
    _require_budgets_counted(copy)
    require_quotas_counted(copy.objects(kinds.QUOTA))
    unplaced = {controller_of(pod).get("uid") or uid_of(pod): pod for pod in pods if state_of(pod) == "unschedulable"}
    for pod in unplaced.values():
        _require_still_unschedulable(copy, pod)
    if changes != copy.waiter.changes:
        raise NotYet(_AT_REST, "objects were still changing")


def _require_budgets_counted(copy: ClusterCopy) -> None:
    """The Eviction API goes by a budget's status, which follows its pods with a delay."""
    budgets = copy.objects(kinds.BUDGET)
    miscounted = _miscounted(copy, budgets) if copy.waiter.still_for < _STALLED_SECONDS else set()
    for budget in (each for each in budgets if not is_unworkable(each)):
        if not is_observed(budget) or dig(budget, "status", "disruptedPods") or uid_of(budget) in miscounted:
            raise NotYet(_AT_REST, f"the budget {name_of(budget)} is not worked out yet")


def _miscounted(copy: ClusterCopy, budgets: list[Json]) -> set[str]:
    """The controller follows a pod in only one of its budgets, so those that share a pod may never catch up."""
    by_namespace = defaultdict(list)
    for budget in budgets:
        by_namespace[namespace_of(budget)].append(budget)
    healthy: Counter[str] = Counter()
    sharing: set[str] = set()
    for entry in copy.pod_history.entries():
        covering = list(map(uid_of, budgets_of(entry.pod, by_namespace[namespace_of(entry.pod)])))
        if len(covering) > 1:
            sharing.update(covering)
        if not entry.gone and is_healthy(entry.pod):
            healthy.update(covering)
    return {
        uid_of(each) for each in budgets if dig(each, "status", "currentHealthy") != healthy[uid_of(each)]
    } - sharing


def require_quotas_counted(quotas: list[Json]) -> None:
    for quota in quotas:
        if dig(quota, "status", "hard") != dig(quota, "spec", "hard"):
            raise NotYet(_AT_REST, f"the quota {name_of(quota)} is not counted yet")


def _rests(copy: ClusterCopy, pod: Json) -> bool:
    match state_of(pod):
        case "unjudged":
            return _awaits_no_verdict(copy, pod)
        case "unschedulable" if pvc_names(pod):
            return copy.waiter.is_quiet  # The volume controller looks again every second.
        case "starting":
            return copy.is_original(pod) or copy.kubelet.is_held(pod) or not copy.has_place(pod)
        case "terminating":
            lingers = is_finished(pod) and bool(slow_finalizers(pod))
            return lingers or copy.kubelet.is_held(pod) or node_of(pod) not in copy.nodes
    return state_of(pod) != "nominated"


def _awaits_no_verdict(copy: ClusterCopy, pod: Json) -> bool:
    """The scheduler says nothing of a pod whose volume is being made, or whose device claim cannot be."""
    unserved = any((namespace_of(pod), name) in copy.provisioner.unserved for name in pvc_names(pod))
    unclaimed = bool(pod["spec"].get("resourceClaims")) and copy.waiter.is_quiet
    return unserved or unclaimed or pod["spec"].get("schedulerName") != DEFAULT_SCHEDULER or scheduler_failed(pod)


def scheduler_failed(pod: Json) -> bool:
    return condition(pod, "PodScheduled").get("reason") == "SchedulerError"


def _require_controllers_done(copy: ClusterCopy, pods: list[Json]) -> None:
    families, revisions = families_of(pods), defaultdict(list)
    for each in copy.objects(kinds.REPLICA_SET):
        revisions[controller_of(each).get("uid")].append(each)

    def is_stuck(pod: Json) -> bool:
        return not is_healthy(pod)  # Every pod is at rest by now.

    stalled = set()
    for workload in (each for kind in kinds.WORKLOADS for each in copy.objects(kind) if not controller_of(each)):
        sets = revisions[uid_of(workload)]
        work = unfinished_work(workload, families[key_of(workload)], is_stuck, sets.copy)
        state = (uid_of(workload), workload["metadata"]["generation"], work)
        if not work or state in copy.stalled:
            continue
        seen = is_observed(workload) or workload["kind"] == "Job"
        # A refusal can pass, as when a quota frees up, so it counts only once all else is still.
        if seen and copy.waiter.is_quiet and creation_refusal(copy.client, workload):
            continue
        if not seen or copy.waiter.still_for < _STALLED_SECONDS:
            raise NotYet(_AT_REST, f"{title_of(key_of(workload))}: {work}")
        stalled.add(state)
    copy.stalled |= stalled


def _require_still_unschedulable(copy: ClusterCopy, pod: Json) -> None:
    """A verdict goes stale, so the scheduler is asked about a fresh clone."""
    try:
        clone = copy.client.create(clone_of(pod)).body
    except ApiError:
        # Admission, such as a full quota, allows no clone. The pod has then had time to be tried again.
        if copy.waiter.is_quiet:
            return
        raise NotYet(_AT_REST, f"pod {name_of(pod)} may be tried again") from None
    if state_of(judged(copy, clone)) not in ("unschedulable", "unjudged"):
        copy.waiter.notice_change()
        raise NotYet(_AT_REST, f"pod {name_of(pod)} is about to be placed")


def pass_scheduler(copy: ClusterCopy, node: str) -> None:
    """Returns once the scheduler has seen every change to a node so far, since it reads them in order."""
    token = secrets.token_hex(4)
    copy.client.patch(copy.nodes[node], {"metadata": {"labels": {marks.BARRIER: token}}})
    spec = sentinel_spec(token)
    spec["containers"][0]["image"] = "unused"

    def look() -> None:
        sentinel = skeleton(kinds.POD, f"sentinel-{secrets.token_hex(4)}", OWN_NAMESPACE) | {"spec": spec}
        sentinel["metadata"]["labels"] = {marks.PROBE: "sentinel"}
        if not nodes_selected(judged(copy, copy.client.create(sentinel).body)):
            raise NotYet("the scheduler to see the nodes", "an older state")

    with contextlib.suppress(ApiError):  # A policy from the dump may refuse the sentinel; clones still guard a verdict.
        copy.wait_until(look)


def judged(copy: ClusterCopy, probe: Json) -> Json:
    def look() -> Json:
        entry = copy.pod_history.entry(probe)
        if not entry or (state_of(entry.pod) == "unjudged" and not scheduler_failed(entry.pod)):
            raise NotYet(_AT_REST, f"the scheduler has not judged {name_of(probe)}")
        return entry.pod

    try:
        return copy.waiter.until(look)
    finally:
        copy.client.delete(probe, force=True)
