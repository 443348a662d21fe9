"""The report files that a user asked for."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from kubectl_sched.errors import InputError, NoVerdictError
from kubectl_sched.faults import cause_of
from kubectl_sched.masking import masked
from kubectl_sched.reports.files import check_writable, is_stream, write_whole
from kubectl_sched.reports.html import html_of
from kubectl_sched.reports.junit import junit_of
from kubectl_sched.reports.markdown import markdown_of
from kubectl_sched.reports.stored import json_of
from kubectl_sched.reports.terminal import say
from kubectl_sched.results import Report, Result, run_error
from kubectl_sched.text import with_each_text


@dataclass
class Outputs:
    junit: Path | None = None
    json: Path | None = None
    html: Path | None = None
    markdown: Path | None = None
    renews_baseline: bool = False  # the JSON file is also one that this run has read
    _is_written: bool = field(default=False, init=False)

    def _wanted(self) -> list[tuple[Path, Callable[[Report], str]]]:
        formats = [(self.junit, junit_of), (self.json, json_of), (self.html, html_of), (self.markdown, markdown_of)]
        return [(path, render) for path, render in formats if path]

    def check(self, inputs: list[Path], earlier_results: list[Path] | None = None) -> None:
        """Earlier results are read whole before the run starts, so new ones may take their place."""
        for path, _ in self._wanted():
            check_writable(path)
        earlier = [path.resolve() for path in earlier_results or []]
        self.renews_baseline = self.json is not None and self.json.resolve() in earlier
        taken = dict.fromkeys([*(path.resolve() for path in inputs), *earlier], "a file that this run reads")
        for path, render in self._wanted():
            clash = taken.get(path.resolve())
            if clash and not is_stream(path) and not (render is json_of and self.renews_baseline):
                raise InputError.at(path, None, f"the report would replace {clash}")
            taken[path.resolve()] = "another report"

    @contextlib.contextmanager
    def reporting_faults(self) -> Iterator[None]:
        """A run that ends with no report of its own must not leave the last run's in place."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            if not self._is_written:
                started = datetime.now(UTC).isoformat(timespec="seconds")
                with contextlib.suppress(NoVerdictError):  # The first fault is the one to tell.
                    self.write(Report(started, results=[run_error("start", cause_of(error))]))
            raise

    def write(self, report: Report) -> None:
        """One file's fault does not cost the others."""
        report, faults = _masked_report(report), []
        for path, render in self._wanted():
            if render is json_of and self.renews_baseline and report.exit_code() not in (0, 1):
                say(f"{path} is left as it was: a run with no verdict does not replace its baseline", to_stderr=True)
                continue
            try:
                write_whole(path, render(report))
            except NoVerdictError as fault:
                faults.append(str(fault))
        self._is_written = True
        if faults:
            raise NoVerdictError("\n".join(faults))


def masked_result(result: Result) -> Result:
    evidence = with_each_text(result.evidence, masked)
    return replace(result, summary=masked(result.summary), detail=masked(result.detail), evidence=evidence)


def _masked_report(report: Report) -> Report:
    changes = report.changes and [
        replace(each, before=masked(each.before), after=masked(each.after)) for each in report.changes
    ]
    results = list(map(masked_result, report.results))
    return replace(report, cluster=with_each_text(report.cluster, masked), results=results, changes=changes)
