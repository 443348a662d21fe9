"""`evict`: calls the Eviction API for some pods and checks the answer."""

from functools import partial

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.budgets import require_evictable_state, try_eviction
from kubectl_sched.engine.judging.pod_selection import Selection
from kubectl_sched.engine.judging.refusals import check_refusal
from kubectl_sched.engine.judging.settle import Unsettled, require_settled
from kubectl_sched.observe.eviction import Eviction
from kubectl_sched.outcomes import Disturbed, Failure, NotYet
from kubectl_sched.rules.objects import Json, holds, name_of
from kubectl_sched.rules.pods import state_of
from kubectl_sched.scenario.format.step import Step


def evict(context: ScenarioContext, step: Step) -> None:
    assert step.evict
    wanted = step.evict
    selection = Selection(context, wanted.pods)
    readiness = "unready" if wanted.unready else "Ready"
    expected = f"the eviction of {wanted.count} {readiness} of {wanted.pods} to be "
    expected += "rejected" if step.rejected else "refused by a budget" if wanted.outcome == "blocked" else "granted"

    def at_rest(needed: int) -> list[Json]:
        pods = selection.pods()
        try:
            require_settled(selection, pods)
            require_evictable_state(context)
        except Unsettled as moving:
            raise NotYet(expected, str(moving), final=moving.final) from None
        fitting = [pod for pod in pods if state_of(pod) == "running" and holds(pod, "Ready") != wanted.unready]
        if len(fitting) < needed or not selection.is_current(pods):
            raise NotYet(expected, f"only {len(fitting)} such pods", final=context.is_quiet)
        return fitting[:needed]

    for index, pod in enumerate(context.waiter.until(lambda: at_rest(wanted.count))):
        if index:
            context.waiter.until(lambda: at_rest(0))
        eviction = try_eviction(context, pod)
        if not (refusal := eviction.refusal):
            context.waiter.until(partial(_require_evicted, context, eviction, expected))
        if step.rejected:
            check_refusal(context, f"the eviction of {name_of(pod)}", refusal, step.rejected)
        elif refusal is None and wanted.outcome == "blocked":
            raise Failure(expected, f"pod {name_of(pod)} evicted")
        elif refusal and (wanted.outcome == "evicted" or not refusal.is_budget_refusal):
            raise Failure(expected, f"the eviction of {name_of(pod)} refused: {refusal.message}")


def _require_evicted(context: ScenarioContext, eviction: Eviction, expected: str) -> None:
    entry, name = context.pod_history.entry(eviction.pod), name_of(eviction.pod)
    if entry is None or entry.left_at is None:
        raise NotYet(expected, f"the Eviction API did not refuse, but pod {name} is still there")
    if eviction.was_gone and not entry.was_evicted:
        raise Disturbed(f"pod {name} was deleted by someone else before its eviction")
