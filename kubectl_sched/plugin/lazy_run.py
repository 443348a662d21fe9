"""The run of a plain pytest session. Nothing connects, or starts a sandbox, until an item asks for the run."""

import contextlib
import os
import signal
import threading
from pathlib import Path
from typing import Any

import pytest

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.faults import cause_of, exit_code_of
from kubectl_sched.masking import masked
from kubectl_sched.plugin.items import START_RUN
from kubectl_sched.results import NOT_STARTED
from kubectl_sched.run.context import RunContext, request_stop, stop_signal
from kubectl_sched.run.lifecycle import leftovers_of, private_folder, started_run
from kubectl_sched.run.signals import end_with_parent, handling_signals
from kubectl_sched.selection.flags import RunFlags, filled, flags_in
from kubectl_sched.selection.settings import project_of, settings_of
from kubectl_sched.text import printable

_CHANNEL = "kubectl_sched_channel"


class LazyRun:
    """Under xdist the controller owns the run, which must outlast any one worker. A worker asks it over a channel."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._undo = contextlib.ExitStack()
        self._starting = threading.Lock()
        self._folder: Path | None = None
        self._run: RunContext | None = None
        self._fault, self._no_verdict_code = "", NoVerdictError.exit_code
        self._has_passes = self._has_failures = self._has_errors = False
        config.stash[START_RUN] = self._started
        config.add_cleanup(self._undo.close)

    def _started(self) -> RunContext:
        with self._starting:
            if not self._run and not self._fault:
                try:
                    self._run = self._join() if hasattr(self._config, "workerinput") else self._start()
                except Exception as error:
                    self._fault, self._no_verdict_code = masked(cause_of(error)), exit_code_of(error)
        if not self._run:
            raise NoVerdictError(self._fault)
        return self._run

    def _start(self) -> RunContext:
        options = {flag.name: self._config.getoption(f"sched_{flag.name}") for _, flag in flags_in(RunFlags)}
        flags = filled(RunFlags, options)
        with contextlib.chdir(self._config.invocation_params.dir):  # A test may have left that folder.
            settings = settings_of(flags, project_of(flags))
            settings.audit.waivers = settings.audit.waivers and str(Path(settings.audit.waivers).absolute())
        self._folder = self._undo.enter_context(private_folder())
        return self._undo.enter_context(started_run(self._folder, settings))

    def _join(self) -> RunContext:
        channel = vars(self._config)["workerinput"][_CHANNEL]
        channel.send(None)
        folder, fault = channel.receive()
        if fault:
            raise NoVerdictError(fault)
        self._folder = Path(folder)
        end_with_parent(os.getppid())
        return RunContext(self._folder)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        def answer(_: None) -> None:
            with contextlib.suppress(NoVerdictError):
                self._started()
            channel.send((str(self._folder), self._fault))

        channel = node.workerinput[_CHANNEL] = node.gateway.newchannel()
        channel.setcallback(answer)

    def pytest_sessionstart(self) -> None:
        pid = os.getpid()  # A process that a test forks inherits the handler, but has no part in the run.

        def handle(number: int, frame: object) -> None:
            if self._folder and os.getpid() == pid:
                request_stop(self._folder, number)
            else:  # With no run to clean up, the signal does what it would without this plugin.
                signal.signal(number, earlier[number])
                signal.raise_signal(number)

        if threading.current_thread() is threading.main_thread():
            earlier = self._undo.enter_context(handling_signals(handle))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        if self._folder and stop_signal(self._folder):
            pytest.skip(NOT_STARTED)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        has_no_verdict = hasattr(report, "sched_no_verdict")
        self._has_errors |= has_no_verdict
        self._has_failures |= report.failed and not has_no_verdict
        self._has_passes |= report.passed and report.when == "call"

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._has_failures |= report.failed

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self._config, "workerinput"):
            return
        if session.exitstatus == pytest.ExitCode.TESTS_FAILED and self._has_errors and not self._has_failures:
            session.exitstatus = self._no_verdict_code
        if not self._run:
            return
        if leftovers := leftovers_of(self._run):
            print(f"\n{printable(leftovers.detail)}")
        is_unclean = leftovers is not None and leftovers.outcome == "error"
        if number := stop_signal(self._run.folder):
            session.exitstatus = 128 + number
        elif session.exitstatus == pytest.ExitCode.OK and (is_unclean or not self._has_passes):
            session.exitstatus = NoVerdictError.exit_code
        try:
            self._undo.close()
        except NoVerdictError as error:
            print(f"\n{printable(str(error))}")
            session.exitstatus = error.exit_code
