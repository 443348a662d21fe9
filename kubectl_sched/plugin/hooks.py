"""The pytest plugin. `verify` hands it a prepared run; under plain pytest it prepares its own."""

import contextlib
import gc
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.faults import cause_of, exit_code_of
from kubectl_sched.masking import masked
from kubectl_sched.plugin.items import PLAN_SUFFIX, RUN, PlanFile, ResultItem, ScenarioFile
from kubectl_sched.run import signals
from kubectl_sched.run.context import RunContext, stop_signal
from kubectl_sched.run.lifecycle import leftovers_of, private_folder, started_run
from kubectl_sched.scenario.catalogue import is_scenario_candidate
from kubectl_sched.settings import DEFAULT_KUBERNETES, PROFILES, Connection, SandboxSpec, Settings
from kubectl_sched.text import printable

_OWNS_RUN = pytest.StashKey[bool]()
_UNDO = pytest.StashKey[contextlib.ExitStack]()
_FOLDER = "kubectl_sched_folder"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("kubectl-sched")
    group.addoption("--sandbox", action="store_true", help="Run scenarios on a private control plane.")
    group.addoption("--kubernetes-version", default=DEFAULT_KUBERNETES, help="The sandbox's version.")
    group.addoption("--profile", default="default", choices=list(PROFILES), help="The sandbox's admission plugins.")
    group.addoption("--kubeconfig", help="As in kubectl.")
    group.addoption("--context", help="As in kubectl.")
    group.addoption("--virtual-nodes", action="store_true", help="Simulate the nodes that the cluster lacks.")


def _settings(options: Any) -> Settings:
    sandbox = SandboxSpec(options.kubernetes_version, PROFILES[options.profile]) if options.sandbox else None
    return Settings(Connection(options.kubeconfig, options.context), sandbox, options.virtual_nodes)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    undo = config.stash[_UNDO] = contextlib.ExitStack()
    config.add_cleanup(undo.close)
    worker = getattr(config, "workerinput", {})
    if folder := worker.get(_FOLDER):
        config.stash[RUN] = RunContext(Path(folder))
    elif RUN not in config.stash:
        if not _names_scenarios(config):
            return
        try:
            own_folder = undo.enter_context(private_folder())
            config.stash[RUN] = undo.enter_context(started_run(own_folder, _settings(config.option)))
        except Exception as error:
            raise pytest.exit.Exception(printable(cause_of(error)), exit_code_of(error)) from None
        config.stash[_OWNS_RUN] = True
    undo.enter_context(signals.stopping_on_signals(config.stash[RUN].folder))
    if worker:
        signals.end_with_parent()
        signals.release_signals()
        gc.freeze()  # What is imported lives for ever, so no collection need look at it again.
    else:
        signals.hold_signals()


def _names_scenarios(config: pytest.Config) -> bool:
    """Other tests in the same project must not make anything connect to a cluster."""
    paths = [Path(config.invocation_params.dir, argument.partition("::")[0]) for argument in config.args]
    files = (file for path in paths for file in _collectable(path, config))
    return not config.option.collectonly and any(map(_is_scenario, files))


def _collectable(path: Path, config: pytest.Config) -> Iterator[Path]:
    """pytest passes over a virtual environment, in which this package's own scenarios lie."""
    if not path.is_dir():
        yield path
        return
    for child in path.iterdir():
        if not config.hook.pytest_ignore_collect(collection_path=child, config=config) and not child.is_symlink():
            yield from _collectable(child, config)


def _is_scenario(path: Path) -> bool:
    return path.suffix == ".yaml" and "scenarios" in path.parts[-4:-1] and is_scenario_candidate(path)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    if run := node.config.stash.get(RUN, None):
        node.workerinput[_FOLDER] = str(run.folder)


@pytest.hookimpl(tryfirst=True)
def pytest_collection() -> None:
    signals.release_signals()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix == PLAN_SUFFIX:
        return PlanFile.from_parent(parent, path=file_path)
    return ScenarioFile.from_parent(parent, path=file_path) if _is_scenario(file_path) else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if isinstance(item, ResultItem) and call.when == "call" and item.result:
        # Only built-in types cross from a worker to the controller.
        report.__dict__["sched_result"] = item.result.to_dict()
        if item.result.outcome == "error":
            report.when = "setup"  # pytest has no other way to tell an error from a failure.
    if isinstance(item, ResultItem):
        report.sections = [(title, masked(text)) for title, text in report.sections]  # what libraries logged
    return report


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    if not session.config.stash.get(_OWNS_RUN, False):
        return
    run = session.config.stash[RUN]
    if leftovers := leftovers_of(run):
        print(f"\n{printable(leftovers.detail)}")
    is_unclean = leftovers is not None and leftovers.outcome == "error"
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if number := stop_signal(run.folder):
        session.exitstatus = 128 + number
    elif session.exitstatus == 0 and (is_unclean or (reporter and not reporter.stats.get("passed"))):
        session.exitstatus = 3
    try:
        session.config.stash[_UNDO].close()
    except NoVerdictError as error:
        print(f"\n{printable(str(error))}")
        session.exitstatus = error.exit_code
