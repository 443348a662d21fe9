from pathlib import Path

import jsonschema
import pytest

from kubectl_sched.reports.comparison import change_text, compare, comparison_exit_code
from kubectl_sched.results import run_error
from tests.reports.made import loaded, report, result, save, schema

HEADROOM = "-k pdbs-leave-headroom"


def compared(before, after, **fields):
    later = report(result("passed", "steady"), *after, **fields)
    compare(report(result("passed", "steady"), *before), later)
    return [change.kind for change in later.changes], comparison_exit_code(later)


@pytest.mark.parametrize(
    ("before", "after", "kinds", "code"),
    [
        ("passed", "passed", [], 0),
        ("passed", "failed", ["newly failing"], 1),
        ("passed", "error", ["newly failing"], 1),
        ("passed", "skipped", ["newly skipped"], 1),
        ("skipped", "failed", ["newly failing"], 1),
        ("skipped", "error", ["newly failing"], 3),
        ("skipped", "skipped", [], 0),
        ("failed", "failed", [], 0),
        ("failed", "passed", ["fixed"], 0),
        (None, "passed", ["new"], 0),
        (None, "failed", ["new"], 1),
        ("passed", None, ["not run"], 0),
    ],
)
def test_changes_of_outcome(before, after, kinds, code):
    assert compared([result(before)] if before else [], [result(after)] if after else []) == (kinds, code)


@pytest.mark.parametrize("outcome", ["passed", "failed"])
def test_move_to_simulated_nodes_is_told_but_is_not_red(outcome):
    assert compared([result(outcome, nodes="real")], [result(outcome, nodes="simulated")]) == (["other nodes"], 0)


def test_regression_stays_red_when_its_run_becomes_the_baseline():
    assert compared([result("skipped", regressed=True)], [result("skipped")]) == (["newly skipped"], 1)


def test_unfinished_run_is_no_regression_and_no_verdict():
    assert compared([result("passed")], [result("skipped", circumstance="interrupted")], signal=2) == ([], 3)
    assert compared([], [run_error("cleanup", "something is left")]) == ([], 3)


def test_runs_with_nothing_in_common_give_no_verdict(sched):
    save("a.json", result("passed", "one"))
    save("b.json", result("passed", "two"))
    assert sched("compare a.json b.json").code == 3


def test_facts():
    before = {"server": "a", "version": "1.33", "pools": {"gpu": {"nodes": 2}}, "admission": {"A": True}}
    later = report(cluster={"server": "b", "version": "1.34", "pools": {}})
    compare(report(cluster=before), later)
    assert list(map(change_text, later.changes)) == ["version: 1.33 -> 1.34", "pools: gpu: nodes 2 -> none"]


def test_a_skip_after_a_pass_fails_a_real_run(sched, dumps):
    assert sched(f"verify --from good.json {HEADROOM} --json old.json").code == 0
    ran = sched(f"verify --from bare.json {HEADROOM} --baseline old.json --junit j.xml --markdown m.md --html h.html")
    assert ran.code == 1 and "Newly skipped (1)" in ran.text
    assert "<failure" in Path("j.xml").read_text()
    for name in ("j.xml", "m.md", "h.html"):
        assert "passed in the baseline, and is now skipped" in Path(name).read_text(encoding="utf-8")


def test_baseline_and_json_may_be_one_file(sched, dumps):
    save("old.json", result("passed"))
    line = f"verify {HEADROOM} --baseline old.json --json old.json --from"
    assert sched(f"{line} bare.json").code == 3
    assert loaded("old.json")["results"][0]["name"] == "one"
    assert sched(f"{line} good.json").code == 0
    assert sched(f"{line} blocked.json").code == 1
    assert [change["kind"] for change in loaded("old.json")["changes"]] == ["newly failing"]
    jsonschema.validate(loaded("old.json"), schema("results"))


def test_rerun_failed_runs_only_what_failed(sched, dumps):
    assert sched("verify --from blocked.json --json all.json --html all.html").code == 1
    assert "poddisruptionbudget/shop/web" in Path("all.html").read_text(encoding="utf-8")
    red = [each["name"] for each in loaded("all.json")["results"] if each["outcome"] == "failed"]
    assert sched("verify --from good.json --rerun-failed all.json --json again.json").code == 0
    assert [each["name"] for each in loaded("again.json")["results"]] == red
    ran = sched("verify --from good.json --rerun-failed again.json")
    assert ran.code == 2 and "nothing to run again" in ran.text


def test_rerun_failed_names_a_scenario_that_has_moved(sched):
    save("old.json", result("failed", path="gone.yaml"))
    ran = sched("verify --rerun-failed old.json")
    assert ran.code == 2 and "topic/one is no longer where it was" in ran.text
