"""`evict`: calls the Eviction API for some pods and checks the answer."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from kubectl_sched.documents import Location
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.budgets import is_budgets_refusal, require_evictable_state
from kubectl_sched.engine.judging.pod_selection import Selection
from kubectl_sched.engine.judging.refusals import check_refusal
from kubectl_sched.engine.judging.settle import require_settled
from kubectl_sched.engine.verb import Rights, Verb, subresource
from kubectl_sched.kube.client import ApiError
from kubectl_sched.observe.eviction import request_eviction, require_left
from kubectl_sched.observe.settle import waiting_for
from kubectl_sched.outcomes import Disturbed, Failure, NotYet
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, holds, name_of
from kubectl_sched.rules.pods import state_of
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.references import Pods
from kubectl_sched.scenario.format.step import Effects, Step
from kubectl_sched.scenario.lint import Linter
from kubectl_sched.validation import FileModel


class EvictStep(FileModel):
    pods: Pods
    """The pods to choose from."""
    count: Annotated[int, Field(ge=1)] = 1
    """How many to evict, one after the other."""
    unready: bool = False
    """Choose pods that are not Ready. By default only Ready ones are chosen."""
    outcome: Literal["evicted", "blocked"] = "evicted"
    """blocked means that a disruption budget refuses."""


class Evict(Verb[EvictStep]):
    """Calls the Eviction API and checks the answer."""

    name = "evict"
    arguments = EvictStep
    step_keys = ("rejected",)

    def lint(self, linter: Linter, arguments: EvictStep, step: Step, at: Location) -> None:
        """Controllers make the pods, so only the run can tell whether there are any."""

    def effects(self, scenario: Scenario, arguments: EvictStep) -> Effects:
        return Effects(asserts=True)

    def rights(self, scenario: Scenario, arguments: EvictStep, step: Step) -> Rights:
        return [(subresource(kinds.POD, "eviction"), "create"), (kinds.BUDGET, "list")]

    def run(self, context: ScenarioContext, arguments: EvictStep, step: Step) -> None:
        selection = Selection(context, arguments.pods)
        readiness = "unready" if arguments.unready else "Ready"
        answer = {"blocked": "refused by a budget", "evicted": "granted"}[arguments.outcome]
        expected = f"the eviction of {arguments.count} {readiness} of {arguments.pods} to be "
        expected += "rejected" if step.rejected else answer

        def settled_pods(needed: int) -> list[Json]:
            pods = selection.pods()
            with waiting_for(expected):
                require_settled(selection, pods)
                require_evictable_state(context)
            fitting = [pod for pod in pods if state_of(pod) == "running" and holds(pod, "Ready") != arguments.unready]
            if len(fitting) < needed or not selection.is_current(pods):
                raise NotYet(expected, f"only {len(fitting)} such pods", final=context.is_quiet)
            return fitting[:needed]

        for index, pod in enumerate(context.waiter.until(partial(settled_pods, arguments.count))):
            if index:
                context.waiter.until(partial(settled_pods, 0))
            refusal = _evict(context, pod)
            if step.rejected:
                check_refusal(context, f"the eviction of {name_of(pod)}", refusal, step.rejected)
            elif refusal is None and arguments.outcome == "blocked":
                raise Failure(expected, f"pod {name_of(pod)} was evicted")
            elif refusal and (arguments.outcome == "evicted" or not refusal.is_budget_refusal):
                raise Failure(expected, f"the eviction of {name_of(pod)} was refused: {refusal.message}")


def _evict(context: ScenarioContext, pod: Json) -> ApiError | None:
    """A budget's refusal, or None once the pod has left."""
    answer = request_eviction(context, pod)
    if answer.refusal and not is_budgets_refusal(answer.refusal):
        raise answer.refusal
    if not answer.refusal:
        context.waiter.until(partial(require_left, context, pod))
    if answer.was_gone and (entry := context.pod_history.entry(pod)) and not entry.was_evicted:
        raise Disturbed(f"pod {name_of(pod)} was deleted by someone else before its eviction")
    return answer.refusal


VERB = Evict()
