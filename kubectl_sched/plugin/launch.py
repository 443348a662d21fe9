"""Runs pytest for `verify`, so that nothing of the user's own pytest set-up can reach it."""

import os
from collections.abc import Callable
from pathlib import Path

import pytest

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.faults import cause_of, machine_fault
from kubectl_sched.outcomes import Interrupted
from kubectl_sched.plugin.items import AUDITOR, START_RUN, ChoiceCollector, ResultItem, items_of, pool_items
from kubectl_sched.reports.terminal import Terminal
from kubectl_sched.results import Result
from kubectl_sched.run.auditor import Auditor
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.catalogue import id_of
from kubectl_sched.scenario.footprint import likely_seconds
from kubectl_sched.selection.choice import Choice
from kubectl_sched.selection.pools import FoundPools

DEFAULT_JOBS = 12  # A scenario mostly waits, so this suits two cores too.

_UNWANTED_PLUGINS = (
    "python cacheprovider terminal unittest doctest junitxml logging pastebin faulthandler unraisableexception"
    " threadexception tmpdir legacypath setuponly setupplan stepwise monkeypatch recwarn subtests"
)
_WORKER_ENDED = "a worker process ended unexpectedly; if this machine is short of memory or threads, lower --jobs"


class Launch:
    """A plugin for the controller and the workers alike. A worker inherits it by being forked."""

    current: "Launch"

    def __init__(
        self,
        folder: Path,
        choice: Choice,
        run: RunContext | None,
        auditor: Auditor | None = None,
        pools: FoundPools | None = None,
    ) -> None:
        """With no run, each process opens the one that is in the folder by the time of its first item."""
        self.folder, self.choice, self._run, self._auditor = folder, choice, run, auditor
        self._pools = pools or FoundPools()

    @property
    def ids(self) -> list[str]:
        scenarios = [id_of(each.path) for each in self.choice.scenarios]
        return self._pools.ids + scenarios + [check.id for check in self.choice.checks]

    def pytest_configure(self, config: pytest.Config) -> None:
        config.args = []
        config.stash[START_RUN] = self._opened_run
        if self._auditor:
            config.stash[AUDITOR] = self._auditor

    def _opened_run(self) -> RunContext:
        self._run = self._run or RunContext(self.folder)
        return self._run

    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        # Longest first, and those that must be alone last.
        scenarios = sorted(
            self.choice.scenarios, key=lambda each: (each.file.exclusive or each.may_cause_drift, -likely_seconds(each))
        )
        items += pool_items(ChoiceCollector.of_session(session, lambda: self.choice), self._pools)
        items += items_of(session, lambda: Choice(scenarios, self.choice.checks))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: ResultItem, nextitem: pytest.Item | None) -> object:
        """A worker is sent each item twice, for the reason given in workers.py."""
        if nextitem is item:
            return item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return True if item.result else None


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Launch.current)


class _Controller:
    def __init__(self, total: int, terminal: Terminal, meanwhile: Callable[[], object]) -> None:
        self._total, self._terminal, self._meanwhile = total, terminal, meanwhile
        self.results: dict[str, Result] = {}
        self.start_fault: BaseException | None = None
        self.crash = ""
        self._faults: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> bool | None:
        """The workers are starting by now, and none has an item yet."""
        try:
            self._meanwhile()
        except (Exception, Interrupted) as fault:
            self.start_fault = fault
            return True
        self._terminal.begin(self._total)
        return None

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._terminal.started(nodeid.partition("::")[2])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if data := getattr(report, "sched_result", None):
            result = Result(**data)
            self.results[result.id] = result
            self._terminal.finished(result)
        elif report.failed:
            self._faults.append(str(report.longrepr))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._faults.append(str(report.longrepr))

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        # These are execnet's ways to say that the other end has gone.
        is_link_lost = excinfo.errisinstance((EOFError, OSError)) and not machine_fault(excinfo.value)
        self.crash = self.crash or (_WORKER_ENDED if is_link_lost else cause_of(excinfo.value))
        return True

    def result_of(self, result_id: str) -> Result:
        """An item that never reported, as when its worker was killed, is an error."""
        topic, _, name = result_id.partition("/")
        summary = f"there is no result: {self.crash or _WORKER_ENDED}"
        lost = Result(topic, name, "", "error", summary=summary, detail="\n".join([summary, *self._faults[:3]]))
        return self.results.get(result_id, lost)


def run_items(
    launch: Launch, terminal: Terminal, jobs: int = 1, meanwhile: Callable[[], object] = lambda: None
) -> list[Result]:
    """`meanwhile` is called while the workers start, and before any item runs."""
    if not (ids := launch.ids):
        return []
    ini = launch.folder / "pytest.ini"
    ini.write_text("[pytest]\n")
    arguments = [f"--config-file={ini}", f"--rootdir={launch.folder}", "--noconftest", "--assert=plain", "--capture=no"]
    arguments += ["-pkubectl_sched.plugin.hooks", f"-p{__name__}"]
    arguments += [f"-pno:{name}" for name in _UNWANTED_PLUGINS.split()]
    controller = _Controller(len(ids), terminal, meanwhile)
    plugins: list[object] = [controller]
    if (count := min(jobs, len(ids))) > 1:
        from kubectl_sched.plugin.workers import ForkedWorkers

        workers = ForkedWorkers(count)
        arguments += workers.arguments
        plugins.append(workers)
    for name in [name for name in os.environ if name.startswith("PYTEST_")]:
        del os.environ[name]
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    Launch.current = launch
    try:
        pytest.main(arguments, plugins)
    finally:
        terminal.end()
    if controller.start_fault:
        raise controller.start_fault
    if controller.crash and not controller.results:
        raise NoVerdictError(controller.crash)
    return list(map(controller.result_of, ids))
