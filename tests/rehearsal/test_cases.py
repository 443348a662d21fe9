"""Small clusters modelled on public bug reports, each with the outcome seen on a real 1.34 control plane."""

import json
from pathlib import Path

import pytest

from ci.support.command import sched, with_junit

CASES = sorted((Path(__file__).parent / "cases").iterdir())


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_the_outcome_and_its_cause(folder):
    expected = json.loads((folder / "expect.json").read_text())
    change = ["--drain", expected["node"]] if "node" in expected else ["-f", folder / "workload.yaml"]

    ran = with_junit("rehearse", "--from", folder / "cluster.yaml", *change)

    [(name, case)] = ran.cases.items()
    said = (case.text + case.output).lower()
    assert name.endswith(expected.get("node", expected["workload"]))
    assert (ran.code, case.outcome) == (
        (0, "passed") if expected["outcome"] in ("scheduled", "drain-ok") else (1, "failed")
    )
    assert [word for word in expected["cause_words"] if word not in said] == []
    assert {
        "pending": f"{expected['pending']} pending",
        "scheduled": "warning: ",
        "rejected": "rejected: ",
        "not-created": "no pod is created" if "DaemonSet" in name else "not created",
        "drain-ok": "last ready replica",
        "drain-blocked": "blocked: ",
    }[expected["outcome"]] in said
    if expected["outcome"] in ("pending", "scheduled"):
        assert f"seen:  {expected['scheduled']} of " in said


def test_a_failure_outranks_a_report_that_cannot_be_written():
    case = Path(__file__).parent / "cases" / "scheduler-name"

    ran = sched("rehearse", "--from", case / "cluster.yaml", "-f", case / "workload.yaml", "--json", "/dev/full")

    assert ran.code == 1, ran.output
    assert "the report could not be written" in ran.output
