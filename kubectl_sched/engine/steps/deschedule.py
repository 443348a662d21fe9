"""`deschedule`: one pass of the real descheduler over the scenario's nodes."""

import contextlib
import json

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.settle import Unsettled, require_scenario_settled
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.nodes import marks
from kubectl_sched.outcomes import NotYet
from kubectl_sched.sandbox.keeper import Keeper
from kubectl_sched.scenario.format.step import Step

_NAME = "descheduler"


def deschedule(context: ScenarioContext, step: Step) -> None:
    settings = context.run.settings
    if not settings.descheduler or context.run.among_tenants:
        raise NoVerdictError("a deschedule step needs --sandbox and --descheduler FILE")
    context.waiter.until(lambda: _require_at_rest(context))
    policy = {"apiVersion": "descheduler/v1alpha2", "kind": "DeschedulerPolicy"} | context.fill_in(step.deschedule)
    policy["nodeSelector"] = ",".join(filter(None, [f"{marks.SCENARIO}={context.suffix}", policy.get("nodeSelector")]))
    flags = [f"--client-connection-kubeconfig={settings.connection.kubeconfig}", "--policy-config-file=policy.json"]
    with contextlib.closing(Keeper()) as keeper:
        (keeper.folder / "policy.json").write_text(json.dumps(policy))
        keeper.start(_NAME, [settings.descheduler, *flags, "--secure-port=0"])
        if code := context.waiter.until(lambda: _exit_code(keeper)):
            raise NoVerdictError(f"the descheduler ended with code {code}:\n{keeper.log_of(_NAME)}")


def _require_at_rest(context: ScenarioContext) -> None:
    try:
        require_scenario_settled(context)
    except Unsettled as moving:
        raise NotYet("the pods to settle before the descheduler runs", str(moving), final=moving.final) from None


def _exit_code(keeper: Keeper) -> int:
    if (code := keeper.children[_NAME].poll()) is None:
        raise NotYet("the descheduler to finish one pass", "it still running")
    return code
