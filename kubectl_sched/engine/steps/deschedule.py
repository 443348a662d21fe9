"""`deschedule`: one pass of the real descheduler over the scenario's nodes."""

import contextlib
import json
from typing import Any

from kubectl_sched.documents import Location
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.settle import require_scenario_settled
from kubectl_sched.engine.verb import Rights, Verb
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.nodes import marks
from kubectl_sched.observe.settle import waiting_for
from kubectl_sched.outcomes import NotYet
from kubectl_sched.rules.objects import (
    Json,
)
from kubectl_sched.sandbox.keeper import Keeper
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.step import Effects, Step
from kubectl_sched.scenario.lint import Linter

_NAME = "descheduler"


class Deschedule(Verb[Json]):
    """Runs the descheduler once, with the fields of this DeschedulerPolicy. Sandbox only."""

    name = "deschedule"
    arguments = dict[str, Any]

    def lint(self, linter: Linter, arguments: Json, step: Step, at: Location) -> None:
        """The descheduler checks its own policy."""

    def effects(self, scenario: Scenario, arguments: Json) -> Effects:
        return Effects(sandbox="runs a descheduler over the whole cluster")

    def rights(self, scenario: Scenario, arguments: Json, step: Step) -> Rights:
        return []

    def run(self, context: ScenarioContext, arguments: Json, step: Step) -> None:
        settings = context.run.settings
        if not settings.descheduler or context.run.among_tenants:
            raise NoVerdictError("a deschedule step needs --sandbox and --descheduler FILE")
        context.waiter.until(lambda: _require_at_rest(context))
        policy = {"apiVersion": "descheduler/v1alpha2", "kind": "DeschedulerPolicy"} | context.fill_in(arguments)
        policy["nodeSelector"] = ",".join(
            filter(None, [f"{marks.SCENARIO}={context.suffix}", policy.get("nodeSelector")])
        )
        flags = [f"--client-connection-kubeconfig={settings.connection.kubeconfig}", "--policy-config-file=policy.json"]
        with contextlib.closing(Keeper()) as keeper:
            (keeper.folder / "policy.json").write_text(json.dumps(policy))
            keeper.start(_NAME, [settings.descheduler, *flags, "--secure-port=0"])
            if code := context.waiter.until(lambda: _exit_code(keeper)):
                raise NoVerdictError(f"the descheduler ended with code {code}:\n{keeper.log_of(_NAME)}")


def _require_at_rest(context: ScenarioContext) -> None:
    with waiting_for("the pods to settle before the descheduler runs"):
        require_scenario_settled(context)


def _exit_code(keeper: Keeper) -> int:
    if (code := keeper.children[_NAME].poll()) is None:
        raise NotYet("the descheduler to finish one pass", "the descheduler is still running")
    return code


VERB = Deschedule()
