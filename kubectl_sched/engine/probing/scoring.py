"""requires.scoring: how the scheduler ranks nodes by their free resources."""

from collections.abc import Callable
from pathlib import Path

from kubectl_sched.engine.loader import load_scenario
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.outcomes import Skip
from kubectl_sched.results import Result
from kubectl_sched.rules.objects import dig, entries
from kubectl_sched.run.context import RunContext
from kubectl_sched.sandbox.plane import read_scheduler_config
from kubectl_sched.scenario.format.file import Scenario

_DEFAULT = "LeastAllocated"


def check_scoring(run: RunContext, scenario: Scenario, run_probe: Callable[[Scenario], Result]) -> None:
    wanted = scenario.file.requires.scoring
    if wanted and (actual := run.shared("scoring", lambda: _strategy(run, run_probe))) != wanted:
        raise Skip(f"needs {wanted} scoring, and this scheduler's is {actual}")


def _strategy(run: RunContext, run_probe: Callable[[Scenario], Result]) -> str:
    if spec := run.settings.sandbox:
        profiles = entries(read_scheduler_config(spec.scheduler_config), "profiles") if spec.scheduler_config else []
        default = [each for each in profiles if each.get("schedulerName") in (None, "default-scheduler")]
        plugins = [plugin for profile in default for plugin in entries(profile, "pluginConfig")]
        return next(filter(None, (dig(plugin, "args", "scoringStrategy", "type") for plugin in plugins)), _DEFAULT)
    # A cluster does not publish its scheduler's configuration, so a pod is asked to choose.
    result = run_probe(load_scenario(Path(__file__).with_name("scoring-probe.yaml")))
    if result.outcome != "passed":
        raise NoVerdictError(f"the probe of the scheduler's scoring did not finish: {result.summary}")
    chosen = next(pod["node"] for pod in result.evidence["pods"] if pod["name"] == "probe")
    return _DEFAULT if chosen == "empty-0" else "MostAllocated"
