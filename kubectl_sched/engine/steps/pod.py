"""`pod`: tells the simulated kubelet what to do with some pods."""

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.pod_selection import Selection
from kubectl_sched.engine.judging.settle import Unsettled, require_settled
from kubectl_sched.outcomes import NotYet
from kubectl_sched.rules.objects import Json, holds, uid_of
from kubectl_sched.rules.pods import state_of
from kubectl_sched.scenario.format.step import PodStep, Step


def pod(context: ScenarioContext, step: Step) -> None:
    assert step.pod and context.kubelet
    kubelet, selection = context.kubelet, Selection(context, step.pod.pods)
    match step.pod.action:
        case "release":
            kubelet.release(selection.covers)
        case "hold_terminating":
            kubelet.hold("terminating", selection.covers)
        case "start_unready":
            started = {uid_of(each) for each in selection.pods() if state_of(each) == "running"}
            kubelet.hold("unready", lambda each: selection.covers(each) and uid_of(each) not in started)
        case "unready":
            chosen = set(map(uid_of, _running(context, step.pod, selection)))
            kubelet.hold("unready", lambda each: uid_of(each) in chosen)
        case "restart":
            for each in _running(context, step.pod, selection):
                kubelet.restart(each, step.pod.container or each["spec"]["containers"][0]["name"], step.pod.times)
        case action:
            for each in _running(context, step.pod, selection):
                kubelet.finish(each, exit_code=int(action == "fail"))


def _running(context: ScenarioContext, step: PodStep, selection: Selection) -> list[Json]:
    expected = f"{step.count or 'some'} of {step.pods} to be running"

    def look() -> list[Json]:
        pods = selection.pods()
        try:
            require_settled(selection, pods)
        except Unsettled as moving:
            raise NotYet(expected, str(moving), final=moving.final) from None
        running = [each for each in pods if state_of(each) == "running" and (holds(each, "Ready") or not step.unready)]
        if len(running) < (step.count or 1) or not selection.is_current(pods):
            raise NotYet(expected, f"{len(running)} running")
        return running[: step.count]

    return context.waiter.until(look)
