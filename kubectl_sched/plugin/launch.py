"""Starts pytest so that nothing of the user's own pytest set-up can reach it."""

import json
import os
import shlex
import sys

import pytest

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.faults import cause_of
from kubectl_sched.plugin.items import AUDITOR, LOADED, PLAN_SUFFIX, RUN
from kubectl_sched.plugin.order import in_running_order, needs_workers
from kubectl_sched.plugin.threads import InThreads
from kubectl_sched.reports.terminal import Terminal
from kubectl_sched.results import Result
from kubectl_sched.run.auditor import Auditor
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.catalogue import id_of
from kubectl_sched.selection.choice import Choice

_UNWANTED_PLUGINS = (
    "python cacheprovider terminal unittest doctest junitxml logging pastebin faulthandler unraisableexception"
    " threadexception"
)


class _Collector:
    def __init__(self, run: RunContext, auditor: Auditor, choice: Choice, ids: list[str], terminal: Terminal) -> None:
        self._run, self._auditor, self._ids, self._terminal = run, auditor, ids, terminal
        self._loaded = {each.path: each for each in choice.scenarios}
        self._results: dict[str, Result] = {}
        self._faults: list[str] = []
        self.crash = ""

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[RUN], config.stash[AUDITOR], config.stash[LOADED] = self._run, self._auditor, self._loaded

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._terminal.started(self._ids[int(nodeid.rpartition("::")[2])])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if data := getattr(report, "sched_result", None):
            result = Result(**data)
            self._results[result.id] = result
            self._terminal.finished(result)
        elif report.failed:
            self._faults.append(str(report.longrepr))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._faults += [str(report.longrepr)] if report.failed else []

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.crash = self.crash or cause_of(excinfo.value)
        return True

    @property
    def has_results(self) -> bool:
        return bool(self._results)

    def result_of(self, result_id: str) -> Result:
        """An item that never reported, as when its worker was killed, is an error."""
        topic, _, name = result_id.partition("/")
        summary = f"it gave no result: {self.crash or 'its worker process ended'}"
        lost = Result(topic, name, "", "error", summary=summary, detail="\n".join([summary, *self._faults[:3]]))
        return self._results.get(result_id, lost)


def _for_workers(count: int) -> list[str]:
    """-P keeps a stray queue.py in the user's folder out of them. PYTHONSAFEPATH would reach credential plugins."""
    python = shlex.join([sys.executable, "-P"])
    return ["-p", "xdist.plugin", f"--tx={count}*popen//python={python}", "--dist=load", "--maxschedchunk=1"]


def run_items(run: RunContext, auditor: Auditor, choice: Choice, jobs: int, terminal: Terminal) -> list[Result]:
    workers = min(jobs, len(choice.scenarios)) if jobs > 1 and needs_workers(len(choice.scenarios)) else 0
    entries = [(id_of(each.path), str(each.path)) for each in in_running_order(choice.scenarios, workers)]
    entries += [(check.id, "") for check in choice.checks]
    plan, ini = run.folder / f"items{PLAN_SUFFIX}", run.folder / "pytest.ini"
    plan.write_text(json.dumps(entries))
    ini.write_text("[pytest]\n")
    arguments = [str(plan), f"--config-file={ini}", f"--rootdir={run.folder}"]
    arguments += ["--noconftest", "--assert=plain", "--capture=no", f"--basetemp={run.folder / 'pytest'}"]
    arguments += ["-p", "kubectl_sched.plugin.hooks"]
    arguments += [f"-pno:{name}" for name in _UNWANTED_PLUGINS.split()]
    arguments += _for_workers(workers) if workers else []
    for name in [name for name in os.environ if name.startswith("PYTEST_")]:
        del os.environ[name]
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    collector = _Collector(run, auditor, choice, [result_id for result_id, _ in entries], terminal)
    terminal.begin(len(entries))
    try:
        pytest.main(arguments, plugins=[collector] if workers else [collector, InThreads(jobs, terminal.started)])
    finally:
        terminal.end()
    if collector.crash and not collector.has_results:
        raise NoVerdictError(collector.crash)
    ids = [id_of(each.path) for each in choice.scenarios] + [check.id for check in choice.checks]
    return list(map(collector.result_of, ids))
