"""`drain`: evicts a node's pods as kubectl does. A real node is not cordoned, and keeps its other pods."""

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.budgets import require_evictable_state, try_eviction
from kubectl_sched.engine.judging.pod_selection import Selection
from kubectl_sched.engine.judging.settle import Unsettled
from kubectl_sched.engine.judging.tally import is_pending
from kubectl_sched.engine.probing import barriers
from kubectl_sched.engine.probing.pending import PendingJudge
from kubectl_sched.nodes import marks
from kubectl_sched.outcomes import Failure, NeedsSimulation, NotYet
from kubectl_sched.rules.objects import Json, controller_of, name_of, uid_of
from kubectl_sched.rules.pods import is_active, node_of
from kubectl_sched.scenario.format.step import Drain, Step
from kubectl_sched.text import counted


def drain(context: ScenarioContext, step: Step) -> None:
    assert step.drain
    _Drain(context, step.drain).run()


class _Drain:
    def __init__(self, context: ScenarioContext, wanted: Drain) -> None:
        self._context, self._wanted = context, wanted
        self._expected = f"the drain of {wanted.node or f'the node of {wanted.node_of}'} to be {wanted.outcome}"
        self._node = ""
        self._remaining: list[Json] = []
        self._evicted: list[Json] = []
        self._pending = PendingJudge(context)
        self._was_refused = False
        self._confirmed_at = self._rested_at = -1  # counts of changes

    def run(self) -> None:
        context = self._context
        context.waiter.until(self._choose_node)
        if context.simulated:
            context.simulated.patch(self._node, {"spec": {"unschedulable": True}})
            barriers.catch_up(context)
        self._remaining = [pod for pod in self._on_node() if controller_of(pod).get("kind") != "DaemonSet"]
        refusal = context.waiter.until(self._advance)
        if refusal and self._wanted.outcome == "drained":
            raise Failure(self._expected, f"it blocked: {refusal}")
        if not refusal and self._wanted.outcome == "blocked":
            if self._was_refused and not context.simulated and self._on_node():
                raise NeedsSimulation("its drain needs a cordon, without which replacements return to the node")
            evicted = f"{counted(len(self._evicted), 'pod')} evicted" if self._evicted else "it held none of the pods"
            raise Failure(self._expected, f"it drained: {evicted}")

    def _on_node(self) -> list[Json]:
        pods = self._context.pod_history.pods()
        return sorted((pod for pod in pods if node_of(pod) == self._node and is_active(pod)), key=name_of)

    def _at_rest(self) -> None:
        context, changes = self._context, self._context.waiter.changes
        try:
            pending = list(filter(is_pending, context.pod_history.pods()))
            if pending and self._confirmed_at != changes:
                self._pending.messages(pending)
                self._confirmed_at = changes
            require_evictable_state(context)
        except Unsettled as moving:
            raise NotYet(self._expected, str(moving), final=moving.final) from None
        self._rested_at = changes

    def _choose_node(self) -> None:
        self._at_rest()
        everything = Selection(self._context, f"{marks.RUN}={self._context.run.id}")
        if not everything.is_current(everything.pods()):
            raise NotYet(self._expected, "the pods were still changing")
        if self._wanted.node:
            self._node = self._context.node_names([self._wanted.node])[0]
        elif placed := [pod for pod in Selection(self._context, str(self._wanted.node_of)).pods() if node_of(pod)]:
            self._node = node_of(placed[0])
        else:
            raise NotYet(self._expected, f"no placed pod is {self._wanted.node_of}", final=self._context.is_quiet)

    def _advance(self) -> str:
        """The budget's lasting refusal, or nothing once every pod is gone."""
        context = self._context
        if self._was_refused and self._remaining:
            self._require_evicted_gone(held_too=False)
            self._at_rest()
        refusal = ""
        for pod in list(self._remaining):
            if error := try_eviction(context, pod).refusal:
                self._was_refused, refusal = True, f"pod {name_of(pod)}: {error.message}"
            else:
                self._remaining.remove(pod)
                self._evicted.append(pod)
                self._rested_at = -1
        if not refusal:
            self._require_evicted_gone(held_too=True)
        elif self._rested_at != context.waiter.changes:
            raise NotYet(self._expected, f"a refusal that may not last: {refusal}")
        return refusal

    def _require_evicted_gone(self, *, held_too: bool) -> None:
        present = {uid_of(pod): pod for pod in self._context.pod_history.pods()}
        for pod in filter(None, (present.get(uid_of(each)) for each in self._evicted)):
            if held_too or is_active(pod) or not self._context.is_held(pod):
                raise NotYet(self._expected, f"pod {name_of(pod)} is still terminating")
