"""The pytest plugin. `verify` hands it a run; under plain pytest it starts one when an item first needs it."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, get_args, get_origin

import pytest

from kubectl_sched.errors import UserFacingError
from kubectl_sched.masking import masked
from kubectl_sched.outcomes import Interrupted
from kubectl_sched.plugin.items import START_RUN, ChoiceCollector, ResultItem, items_of
from kubectl_sched.plugin.lazy_run import LazyRun
from kubectl_sched.results import CUT_SHORT
from kubectl_sched.scenario.catalogue import is_scenario_candidate, is_suite
from kubectl_sched.selection.choice import Choice, choose, load_all
from kubectl_sched.selection.flags import RunFlags, SuiteFlags, flags_in
from kubectl_sched.text import printable

pytest_plugins = ["kubectl_sched.plugin.fixture"]

# Any other flag needs the prefix, since a project or another plugin may have a --timeout or a --suite of its own.
_ALSO_UNPREFIXED = ("--sandbox", "--kubernetes-version", "--profile", "--kubeconfig", "--context", "--virtual-nodes")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("kubectl-sched")
    for _, flag in (*flags_in(SuiteFlags), *flags_in(RunFlags)):
        name = flag.metadata["names"][0]
        names = [f"--sched-{name[2:]}", name] if name in _ALSO_UNPREFIXED else [f"--sched-{name[2:]}"]
        takes: dict[str, Any] = {"action": "store_true"}
        if flag.type is not bool:
            kind = get_args(flag.type)[0]
            takes = {"action": "append"} if get_origin(kind) is list else {"type": kind}
        group.addoption(*names, dest=f"sched_{flag.name}", **takes, **flag.metadata["option"])


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    if START_RUN not in config.stash:
        config.pluginmanager.register(LazyRun(config))
    if config.option.sched_suites and config.args_source != config.ArgsSource.ARGS:
        config.args = []  # As in verify, a suite takes the place of the default paths.


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".yaml":
        return None
    # A suite runs only if it is named, since it may stand for every built-in scenario.
    if parent.session.isinitpath(file_path) and is_suite(file_path):
        return ChoiceCollector.from_parent(parent, path=file_path, choose=lambda: choose([file_path], []))
    if "scenarios" in file_path.parts[-4:-1] and is_scenario_candidate(file_path):
        return ChoiceCollector.from_parent(parent, path=file_path, choose=lambda: Choice(load_all([file_path]), []))
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    if suites := session.config.option.sched_suites:
        items += items_of(session, lambda: choose([], suites))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    has_no_verdict = False
    if isinstance(item, ResultItem) and call.when == "call" and item.result:
        # Only built-in types cross from a worker to the controller.
        report.__dict__["sched_result"] = item.result.to_dict()
        has_no_verdict = item.result.outcome == "error"
    elif report.failed and call.excinfo and call.excinfo.errisinstance((UserFacingError, Interrupted)):
        report.longrepr = printable(str(call.excinfo.value)) or CUT_SHORT
        has_no_verdict = True
    if has_no_verdict:
        report.__dict__["sched_no_verdict"] = True
        if report.when == "call":
            report.when = "setup"  # pytest has no other way to tell an error from a failure.
    report.sections = [(title, masked(text)) for title, text in report.sections]  # what libraries logged
    return report
