"""`deschedule`: one pass of the real descheduler over the scenario's nodes."""

import contextlib
import json

from kubectl_sched.engine.context import Stage
from kubectl_sched.engine.judging.settle import Unsettled, require_stage_settled
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.nodes import marks
from kubectl_sched.outcomes import NotYet
from kubectl_sched.sandbox.keeper import Keeper
from kubectl_sched.scenario.format.step import Step

_NAME = "descheduler"


def deschedule(stage: Stage, step: Step) -> None:
    settings = stage.run.settings
    if not settings.descheduler or stage.run.among_tenants:
        raise NoVerdictError("a deschedule step needs --sandbox and --descheduler FILE")
    stage.waiter.until(lambda: _require_at_rest(stage))
    policy = {"apiVersion": "descheduler/v1alpha2", "kind": "DeschedulerPolicy"} | stage.fill_in(step.deschedule)
    policy["nodeSelector"] = ",".join(filter(None, [f"{marks.SCENARIO}={stage.suffix}", policy.get("nodeSelector")]))
    flags = [f"--client-connection-kubeconfig={settings.connection.kubeconfig}", "--policy-config-file=policy.json"]
    with contextlib.closing(Keeper()) as keeper:
        (keeper.folder / "policy.json").write_text(json.dumps(policy))
        keeper.start(_NAME, [settings.descheduler, *flags, "--secure-port=0"])
        if code := stage.waiter.until(lambda: _exit_code(keeper)):
            raise NoVerdictError(f"the descheduler ended with code {code}:\n{keeper.log_of(_NAME)}")


def _require_at_rest(stage: Stage) -> None:
    try:
        require_stage_settled(stage)
    except Unsettled as moving:
        raise NotYet("the pods to settle before the descheduler runs", str(moving), final=moving.final) from None


def _exit_code(keeper: Keeper) -> int:
    if (code := keeper.children[_NAME].poll()) is None:
        raise NotYet("the descheduler to finish one pass", "it still running")
    return code
