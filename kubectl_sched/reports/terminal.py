"""Live progress on a terminal, and plain lines anywhere else."""

import itertools
import os
import re
import sys
import textwrap
from typing import TYPE_CHECKING, Literal

from kubectl_sched.reports.comparison import change_text
from kubectl_sched.results import OUTCOMES, Report, Result
from kubectl_sched.text import counted, one_line, printable, shorten, some

if TYPE_CHECKING:
    from rich.progress import Progress

_LABELS = {"passed": "PASS", "failed": "FAIL", "error": "ERROR", "skipped": "SKIP"}
_COLOURS = {"passed": "green", "failed": "bold red", "error": "bold magenta", "skipped": "yellow"}
_MOST_CHANGES = 30
_LONGEST_DETAIL = 30_000


def _label(result: Result) -> str:
    return "WARN" if result.has_warnings else _LABELS[result.verdict]


def _colour(result: Result) -> str:
    return "yellow" if result.has_warnings else _COLOURS[result.verdict]


def _inert(text: str) -> str:
    """CI runners obey a line that starts with '::', or has '##[' or '##vso[' anywhere."""
    lines = re.sub(r"(?i)##(?=(vso)?\[)", "## ", printable(text)).split("\n")
    return "\n".join(f"| {line}" if line.lstrip().startswith("::") else line for line in lines)


def say(text: str, *, to_stderr: bool = False) -> None:
    print(_inert(text), file=sys.stderr if to_stderr else sys.stdout, flush=True)


class Terminal:
    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._running: dict[str, None] = {}  # in the order of starting
        self._live = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"

    def line(self, text: str, lead: str = "", style: str = "") -> None:
        if not self._live:
            say(lead + text)
            return
        from rich.console import Console
        from rich.text import Text

        console = self._progress.console if self._progress else Console(color_system=_color_system())
        console.print(Text.assemble((lead, style), _inert(text)), soft_wrap=True)

    def begin(self, total: int) -> None:
        if self._live:
            from rich import progress
            from rich.console import Console
            from rich.table import Column

            names = progress.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1))
            columns = (progress.BarColumn(20), progress.MofNCompleteColumn(), progress.TimeElapsedColumn(), names)
            console = Console(color_system=_color_system())
            self._progress = progress.Progress(
                *columns, console=console, transient=True, expand=True, refresh_per_second=4
            )
            self._progress.add_task("starting", total=total)
            self._progress.start()

    def started(self, name: str) -> None:
        self._running[name] = None
        self._refresh(0)

    def finished(self, result: Result) -> None:
        self._running.pop(result.id, None)
        notes = [f"{result.nodes} nodes"] if result.nodes != "none" else []
        notes += [f"{result.seconds:.1f}s"] if result.outcome != "skipped" else []
        text = one_line(result.id) + (f" ({', '.join(notes)})" if notes else "")
        text += (
            f": {one_line(result.summary, 500)}" if result.outcome in ("skipped", "passed") and result.summary else ""
        )
        self.line(text, f"{_label(result):<6}", _colour(result))
        self._refresh(1)

    def _refresh(self, advance: int) -> None:
        if self._progress:
            self._progress.update(
                self._progress.task_ids[0], advance=advance, description=one_line(some(list(self._running), 3))
            )

    def end(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None

    def show_changes(self, report: Report) -> None:
        if not report.changes:
            self.line("Nothing changed since the baseline.")
        for kind, group in itertools.groupby(report.changes or [], lambda change: change.kind):
            changes = list(group)
            self.line("", f"{kind.capitalize()} ({len(changes)}):", "bold red" if kind.startswith("newly") else "bold")
            most = len(changes) if kind.startswith("newly") else _MOST_CHANGES
            for change in changes[:most]:
                self.line(f"  {change_text(change)}")
            if len(changes) > most:
                self.line(f"  and {len(changes) - most} more")

    def summarise(self, report: Report) -> None:
        # Warnings first, so that failures are nearest the end.
        for result in sorted(report.results, key=lambda result: not result.has_warnings):
            if result.verdict in ("failed", "error") or result.has_warnings:
                self.line(one_line(result.id), f"\n{_label(result)} ", _colour(result))
                self.line(textwrap.indent(shorten(result.message, _LONGEST_DETAIL), "  "))
        if report.changes is not None:
            self.line("")
            self.show_changes(report)
        self.line("", f"\n{headline(report)}", "bold green" if report.exit_code() == 0 else "bold red")


def _color_system() -> Literal["auto"] | None:
    return None if os.environ.get("NO_COLOR") else "auto"


def verdict_of(report: Report) -> str:
    return {0: "Passed", 1: "Failed", 3: "No verdict"}.get(report.exit_code(), "Interrupted")


def headline(report: Report) -> str:
    counts = report.counts()
    words = {outcome: "errors" if outcome == "error" and counts[outcome] > 1 else outcome for outcome in OUTCOMES}
    text = ", ".join(f"{counts[outcome]} {words[outcome]}" for outcome in OUTCOMES if counts[outcome]) or "no results"
    if warnings := sum(result.warnings for result in report.results):
        text += f", with {counted(warnings, 'warning')},"
    text += f" in {report.seconds:.1f}s"
    if report.signal:
        return f"{text}. Interrupted."
    if counts["skipped"] and counts["skipped"] == len(report.results):
        return f"{text}. Everything was skipped, so nothing was verified."
    return f"{text}. With --strict, a skip fails the run." if report.strict and counts["skipped"] else text
