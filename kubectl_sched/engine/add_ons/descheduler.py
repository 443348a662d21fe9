"""The descheduler: a program that the `deschedule` step runs in a sandbox."""

from kubectl_sched.engine.add_ons.add_on import UNSEEN_CONTROLLER, AddOn, Installation
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.verb import Rights
from kubectl_sched.rules.objects import Json
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario


class Descheduler(AddOn):
    def installation(self, run: RunContext) -> Installation | None:
        return UNSEEN_CONTROLLER if run.settings.descheduler else None

    def rights(self, scenario: Scenario) -> Rights:
        return []

    def confine(self, context: ScenarioContext, obj: Json) -> None:
        """It has no kinds, and the step ties its policy to the scenario's nodes."""


DESCHEDULER = Descheduler(
    name="descheduler",
    title="the descheduler",
    image="descheduler",
    acts_after_any_pause=False,
    if_absent="; give its program with --sandbox --descheduler FILE",
)
