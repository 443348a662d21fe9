"""`expect` on pods."""

import time

from kubectl_sched.diagnosis.fit.volumes import claim_names
from kubectl_sched.engine.context import Stage
from kubectl_sched.engine.judging import barriers
from kubectl_sched.engine.judging.events import missing_event
from kubectl_sched.engine.judging.pending import PendingJudge
from kubectl_sched.engine.judging.pod_selection import Selection
from kubectl_sched.engine.judging.settle import Unsettled, require_settled, require_stage_settled
from kubectl_sched.engine.judging.tally import Tally, expected_of
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.outcomes import Failure, NotYet
from kubectl_sched.rules.objects import Json, entries, is_terminating, mapping, name_of, uid_of
from kubectl_sched.rules.pods import is_active, node_of
from kubectl_sched.rules.taints import due_for_eviction, evicting
from kubectl_sched.scenario.format.expectation import Expect

_SENTINEL_SECONDS = 1.0
_COMMAND_NOT_FOUND = 127


def expect_pods(stage: Stage, expect: Expect) -> None:
    assert expect.pods
    selection = Selection(stage, expect.pods, expect.namespace)
    judge = _Judge(stage, expect, selection)
    tally = stage.waiter.until(judge.look, extra=expect.not_before or 0.0)
    _check_not_before(stage, expect, tally)
    if _claims_survival(stage, expect, tally):
        if stage.simulated and not stage.provisioned:
            barriers.outlast_evictions(stage, expect.lasting or _SENTINEL_SECONDS)
            stage.barriers["evictions"] = barriers.eviction_state(stage)
            stage.barriers["survival"] = stage.changed_at
        elif expect.lasting:
            judge.keep_watching(expect.lasting)
        before, tally = tally, stage.waiter.until(judge.look)
        if lost := set(map(uid_of, before.placed)) - set(map(uid_of, tally.placed)):
            raise Failure(f"{expected_of(expect)}, to stay so", f"{len(lost)} of the placed pods were replaced")
    stage.baselines[selection.text, selection.namespace] = set(map(uid_of, tally.placed))


class _Judge:
    def __init__(self, stage: Stage, expect: Expect, selection: Selection) -> None:
        self._stage, self._expect, self._selection = stage, expect, selection
        self._pending = PendingJudge(stage)
        self._expected = expected_of(expect)

    def look(self) -> Tally:
        barriers.catch_up(self._stage)
        tally = Tally(self._expect, self._selection)
        _require_commands_start(tally.pods)
        try:
            differences = tally.differences()
            if differences and not self._stage.waiter.has_paused:
                raise self._not_yet(tally, *differences)
            require_settled(self._selection, tally.pods, nominated_rests=self._expect.states("nominated"))
            if differences:
                raise self._not_yet(tally, *differences, final=self._is_final(tally))
            self._confirm(tally)
        except Unsettled as moving:
            raise self._not_yet(tally, str(moving), final=moving.final) from None
        return tally

    def _confirm(self, tally: Tally) -> None:
        stage, expect = self._stage, self._expect
        if tally.pending:
            require_stage_settled(stage)
            if not expect.pending:
                self._pending.messages(tally.pending)
            elif wrong := self._pending.wrong_causes(tally.pending, expect.because):
                raise self._not_yet(tally, wrong, final=self._is_final(tally))
        if missing := missing_event(stage, expect.event, [entry.pod for entry in tally.history]):
            raise self._not_yet(tally, missing)
        if not self._selection.is_current(tally.pods):
            raise Unsettled("the pods were still changing")

    def _is_final(self, tally: Tally) -> bool:
        """Whether nothing is left that could change the outcome."""
        stage = self._stage
        if not stage.is_quiet or self._expect.not_before or stage.scenario.file.requires.kubelet:
            return False
        nodes = {name_of(node): node for node in stage.nodes()}
        for pod in stage.ledger.pods():
            if is_active(pod) and node_of(pod) in nodes and due_for_eviction(pod, nodes[node_of(pod)]):
                return False
            if is_terminating(pod) and not stage.is_held(pod):
                return False
        # The controllers that bind volumes and make device claims leave the pods untouched as they work.
        if any(claim_names(pod) or pod["spec"].get("resourceClaims") for pod in tally.pending):
            return False
        if (self._expect.states("ready") and not stage.simulated) or self._pending.may_be_backing_off(tally.pending):
            return False
        require_stage_settled(stage)
        self._pending.messages(tally.pending)
        return stage.is_quiet  # A clone is also refused when its subject has just taken the last place.

    def keep_watching(self, seconds: float) -> None:
        end = time.monotonic() + seconds

        def look() -> None:
            tally = Tally(self._expect, self._selection)
            if differences := tally.differences():
                raise self._not_yet(tally, *differences, final=True)
            if time.monotonic() < end:
                raise self._not_yet(tally)

        self._stage.waiter.until(look, extra=seconds)

    def _not_yet(self, tally: Tally, *details: str, final: bool = False) -> NotYet:
        return NotYet(self._expected, "; ".join(filter(None, [tally.summary(), *details])), final=final)


def _require_commands_start(pods: list[Json]) -> None:
    """An image that lacks a scenario's command says nothing about the cluster."""
    for pod in pods:
        for container in entries(pod, "status", "initContainerStatuses") + entries(pod, "status", "containerStatuses"):
            end = mapping(container, "state", "terminated") or mapping(container, "lastState", "terminated")
            if end.get("reason") in ("StartError", "ContainerCannotRun") or end.get("exitCode") == _COMMAND_NOT_FOUND:
                raise NoVerdictError(
                    f"pod {name_of(pod)} cannot run its command in the image {container.get('image')} "
                    f"({end.get('message') or 'command not found'}). Name one that has it with --image."
                )


def _check_not_before(stage: Stage, expect: Expect, tally: Tally) -> None:
    if expect.not_before:
        departures = [entry.left_at for entry in tally.history if entry.left_at and entry.left_at > stage.changed_at]
        latest_change = max((entry.changed_at for entry in tally.history), default=0.0)
        elapsed = min(departures, default=latest_change) - stage.changed_at
        if elapsed < expect.not_before:
            expected = f"{expected_of(expect)}, not before {expect.not_before:g}s"
            raise Failure(expected, f"it after {max(elapsed, 0.0):.1f}s")


def _claims_survival(stage: Stage, expect: Expect, tally: Tally) -> bool:
    """Whether the step would also pass if an eviction were merely late."""
    if expect.lasting:
        return True
    if expect.states("unchanged") or expect.evicted == 0:
        return stage.barriers.get("survival") != stage.changed_at
    tainted = {name_of(node) for node in stage.nodes() if evicting(node)}
    exposed = any(node_of(pod) in tainted for pod in tally.placed)
    return exposed and stage.barriers.get("evictions") != barriers.eviction_state(stage)
