"""`pod`: tells the simulated kubelet what to do with some pods."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from kubectl_sched.documents import Location
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.pod_selection import Selection
from kubectl_sched.engine.judging.settle import require_settled
from kubectl_sched.engine.verb import Rights, Verb, subresource
from kubectl_sched.observe.settle import waiting_for
from kubectl_sched.outcomes import NotYet
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, holds, uid_of
from kubectl_sched.rules.pods import state_of
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.references import Pods
from kubectl_sched.scenario.format.step import Effects, Step
from kubectl_sched.scenario.lint import Linter
from kubectl_sched.validation import FileModel, KeyedError, Text

POD_ACTIONS = ("unready", "start_unready", "hold_terminating", "fail", "succeed", "restart", "release")
_JOB_BACKOFF_SECONDS = 10.0


class PodStep(FileModel):
    unready: Pods | None = None
    """Running pods that lose readiness until released."""
    start_unready: Pods | None = None
    """From now on these pods start unready, until released."""
    hold_terminating: Pods | None = None
    """Once deleted, these pods stay Terminating until released."""
    fail: Pods | None = None
    """Running pods whose containers exit with an error."""
    succeed: Pods | None = None
    """Running pods whose containers exit cleanly."""
    restart: Pods | None = None
    """Running pods of which one container is reported to have restarted."""
    release: Pods | None = None
    """Ends every hold on these pods."""
    count: Annotated[int, Field(ge=1)] | None = None
    """How many pods unready, fail, succeed or restart acts on; all by default."""
    times: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    """With restart: how many restarts to add."""
    container: Text | None = None
    """With restart: a container or an init container; the first container by default."""

    @property
    def action(self) -> str:
        return next(action for action in POD_ACTIONS if getattr(self, action))

    @property
    def pods(self) -> str:
        return str(getattr(self, self.action))

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if sum(bool(getattr(self, action)) for action in POD_ACTIONS) != 1:
            raise ValueError(
                "a pod step takes exactly one of "
                "unready, startUnready, holdTerminating, fail, succeed, restart and release"
            )
        if self.count and self.action not in ("unready", "fail", "succeed", "restart"):
            raise KeyedError("count", "'count' goes only with unready, fail, succeed and restart")
        for key in ("container", "times"):
            if key in self.model_fields_set and not self.restart:
                raise KeyedError(key, f"'{key}' goes only with restart")
        return self


class Pod(Verb[PodStep]):
    """Tells the simulated kubelet what to do with some pods."""

    name = "pod"
    arguments = PodStep

    def lint(self, linter: Linter, arguments: PodStep, step: Step, at: Location) -> None:
        if linter.has_node_pool:
            raise linter.error(at, "a pod step cannot direct the kubelet of a NodePool's node")

    def effects(self, scenario: Scenario, arguments: PodStep) -> Effects:
        return Effects(simulation="directs the kubelet", seconds=_JOB_BACKOFF_SECONDS if arguments.fail else 0.0)

    def rights(self, scenario: Scenario, arguments: PodStep, step: Step) -> Rights:
        return [(subresource(kinds.POD, "status"), "patch")]

    def run(self, context: ScenarioContext, arguments: PodStep, step: Step) -> None:
        assert context.kubelet
        kubelet, selection = context.kubelet, Selection(context, arguments.pods)
        match arguments.action:
            case "release":
                kubelet.release(selection.covers)
            case "hold_terminating":
                kubelet.hold("terminating", selection.covers)
            case "start_unready":
                started = {uid_of(each) for each in selection.pods() if state_of(each) == "running"}
                kubelet.hold("unready", lambda each: selection.covers(each) and uid_of(each) not in started)
            case "unready":
                chosen = set(map(uid_of, _running(context, arguments, selection)))
                kubelet.hold("unready", lambda each: uid_of(each) in chosen)
            case "restart":
                for each in _running(context, arguments, selection):
                    kubelet.restart(each, arguments.container or each["spec"]["containers"][0]["name"], arguments.times)
            case action:
                for each in _running(context, arguments, selection):
                    kubelet.finish(each, exit_code=int(action == "fail"))


def _running(context: ScenarioContext, step: PodStep, selection: Selection) -> list[Json]:
    expected = f"{step.count or 'some'} of {step.pods} to be running"

    def look() -> list[Json]:
        pods = selection.pods()
        with waiting_for(expected):
            require_settled(selection, pods)
        running = [each for each in pods if state_of(each) == "running" and (holds(each, "Ready") or not step.unready)]
        if len(running) < (step.count or 1) or not selection.is_current(pods):
            raise NotYet(expected, f"{len(running)} running")
        return running[: step.count]

    return context.waiter.until(look)


VERB = Pod()
