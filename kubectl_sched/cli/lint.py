from pathlib import Path
from typing import Annotated

from typer import Argument


def lint(paths: Annotated[list[Path], Argument(help="Scenario, suite or waiver files, or folders.")]) -> None:
    """Check scenario, suite and waiver files, with no cluster."""
    from kubectl_sched.checks.waivers import is_waiver_file, load_waivers
    from kubectl_sched.reports.terminal import say
    from kubectl_sched.scenario.hazards import warnings_of
    from kubectl_sched.selection.choice import choose
    from kubectl_sched.text import counted

    of_waivers = list(filter(is_waiver_file, paths))
    checked, warnings = [], []
    if others := [path for path in paths if path not in of_waivers]:
        choice = choose(others, [])
        checked.append(str(choice))
        warnings = [warning for scenario in choice.scenarios for warning in warnings_of(scenario)]
    if of_waivers:
        checked.append(counted(sum(len(load_waivers(path)) for path in of_waivers), "waiver"))
    for warning in warnings:
        say(f"warning: {warning}")
    say(f"{' and '.join(checked)} checked, no faults" + (f", {counted(len(warnings), 'warning')}" if warnings else ""))
