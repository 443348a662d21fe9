"""Scenarios and checks as pytest items."""

import json
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from kubectl_sched.engine.execute import run_scenario
from kubectl_sched.engine.loader import load_scenario
from kubectl_sched.errors import InputError, UserFacingError
from kubectl_sched.faults import cause_of, machine_fault
from kubectl_sched.reports.outputs import masked_result
from kubectl_sched.results import Result
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.catalogue import id_of
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.text import one_line, printable

if TYPE_CHECKING:
    from kubectl_sched.run.auditor import Auditor

RUN = pytest.StashKey[RunContext]()
AUDITOR: "pytest.StashKey[Auditor]" = pytest.StashKey()
LOADED = pytest.StashKey[dict[Path, Scenario]]()  # a worker has none, and reads each file again
PLAN_SUFFIX = ".sched-plan"


class ResultItem(pytest.Item):
    def __init__(self, *, result_id: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.result_id = result_id
        self.result: Result | None = None

    def find_out(self) -> Result:
        raise NotImplementedError

    def settle(self) -> Result:
        try:
            result = self.find_out()
        except Exception as error:
            cause = cause_of(error)
            is_bug = not isinstance(error, UserFacingError) and not machine_fault(error)
            topic, _, name = self.result_id.partition("/")
            detail = printable(f"{cause}\n{traceback.format_exc()}" if is_bug else cause)
            result = Result(topic, name, "", "error", summary=one_line(cause, 1000), detail=detail)
        # Only the process that read a credential knows it, and that may be a worker.
        self.result = masked_result(result)
        return self.result

    def runtest(self) -> None:
        result = self.result or self.settle()
        if result.outcome == "skipped":
            pytest.skip(result.summary)
        if result.outcome != "passed":
            pytest.fail(result.detail, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.result_id


class ScenarioItem(ResultItem):
    def __init__(self, *, scenario_path: Path, **kwargs: Any) -> None:
        super().__init__(result_id=id_of(scenario_path), **kwargs)
        self._scenario_path = scenario_path

    def find_out(self) -> Result:
        scenario = self.config.stash.get(LOADED, {}).get(self._scenario_path) or load_scenario(self._scenario_path)
        return run_scenario(self.config.stash[RUN], scenario)


class CheckItem(ResultItem):
    def find_out(self) -> Result:
        from kubectl_sched.checks.registry import all_checks
        from kubectl_sched.run.auditor import Auditor

        if AUDITOR not in self.config.stash:
            self.config.stash[AUDITOR] = Auditor(self.config.stash[RUN])
        return self.config.stash[AUDITOR].result_of(all_checks()[self.result_id])


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[ScenarioItem]:
        try:
            load_scenario(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        yield ScenarioItem.from_parent(self, name=self.path.stem, scenario_path=self.path)


class PlanFile(pytest.File):
    """What `verify` has chosen and checked, in the order in which to run it: IDs, with a scenario's path."""

    def collect(self) -> Iterator[ResultItem]:
        for index, (result_id, path) in enumerate(json.loads(self.path.read_text())):
            if path:
                yield ScenarioItem.from_parent(self, name=str(index), scenario_path=Path(path))
            else:
                yield CheckItem.from_parent(self, name=str(index), result_id=result_id)
