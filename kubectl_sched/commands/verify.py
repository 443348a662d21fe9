"""`verify` from checked input to written reports."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from kubectl_sched.checks.audit import waiver_result
from kubectl_sched.commands.dry_run import preview
from kubectl_sched.engine.rights import needed_rights, require_rights
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.outcomes import Interrupted
from kubectl_sched.plugin.launch import run_items
from kubectl_sched.plugin.order import default_jobs
from kubectl_sched.reports.comparison import compare, due_to_pass
from kubectl_sched.reports.outputs import Outputs
from kubectl_sched.reports.terminal import Terminal, say
from kubectl_sched.results import Report, Result, run_error
from kubectl_sched.rules import kinds
from kubectl_sched.run.auditor import Auditor, waivers_of
from kubectl_sched.run.cluster_facts import address_of, cluster_facts, node_facts, probed_facts
from kubectl_sched.run.context import RunContext, stop_signal
from kubectl_sched.run.lifecycle import leftovers_of, private_folder, started_run
from kubectl_sched.run.signals import stopping_on_signals
from kubectl_sched.scenario.catalogue import built_in_scenarios, topic_of
from kubectl_sched.scenario.hazards import hazards_of
from kubectl_sched.scenario.runs_on import runs_on
from kubectl_sched.selection.choice import Choice
from kubectl_sched.settings import Settings
from kubectl_sched.state.dump import Dump


@dataclass
class Verification:
    choice: Choice
    settings: Settings
    outputs: Outputs
    jobs: int | None = None
    strict: bool = False
    dump: Dump | None = None
    baseline: Report | None = None

    def __post_init__(self) -> None:
        self._waivers = waivers_of(self.settings.audit)
        self.settings.due_to_pass = due_to_pass(self.baseline) if self.baseline else []
        if self.settings.sandbox and self.choice.scenarios:
            # A sandbox has no nodes or workloads of its own, so a mixed suite's checks do not apply to it.
            self.choice = Choice(self.choice.scenarios, [])

    def preview(self) -> None:
        with private_folder() as folder, started_run(folder, self.settings) as run:
            say(_banner(run))
            for line in preview(run, self.choice):
                say(line)

    def run(self) -> int:
        began, terminal = time.monotonic(), Terminal()
        report = Report(datetime.now(UTC).isoformat(timespec="seconds"), strict=self.strict)
        with private_folder() as folder, stopping_on_signals(folder):
            try:
                (self._audit_dump if self.dump else self._use_cluster)(report, folder, terminal)
                self._account_for_waivers(report, terminal)
                started = True
            except (NoVerdictError, Interrupted) as error:
                started = False
                cause = "interrupted before any scenario began" if stop_signal(folder) else str(error)
                report.results = [run_error("start", cause)]
            report.signal, report.seconds = stop_signal(folder), time.monotonic() - began
            if self.baseline:
                compare(self.baseline, report)
            if started:
                terminal.summarise(report)
            else:
                say(f"error: {report.results[0].detail}", to_stderr=True)
            try:
                self.outputs.write(report)
            except NoVerdictError as error:
                say(f"error: {error}", to_stderr=True)
                return report.exit_code() or error.exit_code
        return report.exit_code()

    def _use_cluster(self, report: Report, folder: Path, terminal: Terminal) -> None:
        with contextlib.ExitStack() as undo:
            with stopping_on_signals(folder, at_once=True):
                run = undo.enter_context(started_run(folder, self.settings))
                terminal.line(f"{_banner(run)}: {self.choice}")
                for hazard in _hazards(run, self.choice):
                    terminal.line(f"warning: {hazard}")
                report.cluster = cluster_facts(run)
                choice = self._permitted(run, report)
            jobs = self.jobs or default_jobs(len(choice.scenarios))
            try:
                report.results += run_items(run, Auditor(run), choice, jobs, terminal)
                report.cluster |= probed_facts(run)
            finally:
                if swept := leftovers_of(run):
                    report.results.append(swept)

    def _permitted(self, run: RunContext, report: Report) -> Choice:
        """A user who may only read still gets the checks."""
        if run.among_tenants and self.choice.scenarios:
            try:
                require_rights(run.client, needed_rights(self.choice.scenarios, self.settings), self.settings)
            except NoVerdictError as error:
                if not self.choice.checks:
                    raise
                report.results.append(run_error("start", str(error)))
                return Choice([], self.choice.checks)
        return self.choice

    def _audit_dump(self, report: Report, folder: Path, terminal: Terminal) -> None:
        assert self.dump
        run = RunContext.create(folder, self.settings)
        report.cluster = {"dump": self.dump.name, "version": self.dump.version}
        report.cluster |= node_facts(self.dump.held(kinds.NODE)) if self.dump.has(kinds.NODE) else {}
        terminal.line(f"Dump {self.dump.name}: {self.choice}")
        if lacking := self.dump.lacking():
            terminal.line(f"The dump lacks: {', '.join(lacking)}")
        for scenario in self.choice.scenarios:
            reason = "a scenario needs a cluster or --sandbox, not --from"
            result = Result(topic_of(scenario.path), scenario.path.stem, scenario.file.claim, "skipped", summary=reason)
            report.results.append(result)
            terminal.finished(result)
        report.results += run_items(run, Auditor(run, self.dump), Choice([], self.choice.checks), 1, terminal)

    def _account_for_waivers(self, report: Report, terminal: Terminal) -> None:
        scope = self.settings.audit
        narrowed = bool(scope.namespace or scope.selector)
        if self.choice.checks and (
            result := waiver_result(
                self._waivers, report.results, narrowed=narrowed, fail_on_warning=scope.fail_on_warning
            )
        ):
            report.results.append(result)
            terminal.finished(result)


def _hazards(run: RunContext, choice: Choice) -> Iterator[str]:
    """Said before anything is created. A built-in scenario is left out unless it may reach a real node."""
    for scenario in choice.scenarios:
        is_built_in = scenario.path in built_in_scenarios().values()
        if not is_built_in or (run.among_tenants and runs_on(scenario).word == "any"):
            yield from hazards_of(scenario)


def _banner(run: RunContext) -> str:
    address = address_of(run)
    where = "Sandbox" if address["sandbox"] else f"Context {address['context']}"
    return f"{where}, server {address['server']}, Kubernetes {run.version}"
