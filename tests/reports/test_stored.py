"""The files in format-1 are from real sandbox runs. Never rewrite them: every later version must read them."""

import json
from pathlib import Path

import jsonschema
import pytest

from kubectl_sched.reports.stored import json_of, read_report
from kubectl_sched.results import Change
from tests.reports.made import FIXTURES, loaded, report, result, save, schema

WHOLE = json_of(report(result("passed")))


def test_round_trip():
    results = [result("skipped", summary="caf\xe9 \U0001f600 \x1b", regressed=True, evidence={"a": [1, 0.5, None]})]
    fields = {"cluster": {"zones": ["1", "no"]}, "strict": True, "signal": 2, "changes": [Change("new", "a", "", "b")]}
    path = save("run.json", *results, **fields)
    assert read_report(path) == report(*results, **fields)
    jsonschema.validate(loaded(path), schema("results"))


@pytest.mark.parametrize("name", ["before.json", "after.json"])
def test_saved_files_fit_the_published_schema(name):
    jsonschema.validate(loaded(FIXTURES / name), schema("results"))


def test_saved_files_are_still_read_and_drawn(sched):
    for name in ("before.json", "after.json"):
        Path(name).write_bytes((FIXTURES / name).read_bytes())
    ran = sched("compare before.json after.json --html out.html")
    assert ran.code == 1
    assert "Newly failing (1):\n  team/inference-displaces-training: passed -> failed" in ran.text
    page = Path("out.html").read_text(encoding="utf-8")
    for part in ("Zone a", "taint nvidia.com/gpu", "inference <i>pending</i>", "Without a node"):
        assert part in page
    assert page.index("<h1>Failed") < page.index("Changes since") < page.index("<fieldset>")


def test_keys_of_a_later_version_are_ignored():
    data = json.loads(WHOLE) | {"later": 1}
    data["results"][0]["later"] = 1
    Path("run.json").write_text(json.dumps(data))
    assert read_report(Path("run.json")).results == [result("passed")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_read(encoding):
    Path("run.json").write_text(WHOLE, encoding=encoding, newline="\r\n")
    assert read_report(Path("run.json")).results == [result("passed")]


BAD = {
    "truncated": (WHOLE[: len(WHOLE) // 2], "not JSON"),
    "last-brace": (WHOLE[:-2], "not JSON"),
    "comma": (WHOLE[:-3] + ",\n}\n", "not JSON"),
    "empty": ("", "not JSON"),
    "junit": ("<testsuites/>", "not JSON"),
    "foreign": ('{"kind": "List"}', "not a results file"),
    "list": ("[]", "not a results file"),
    "newer": (WHOLE.replace('"format": 1', '"format": 2'), "newer format 2"),
    "outcome": (WHOLE.replace('"passed"', '"fine"'), "at results.0.outcome: 'outcome'"),
    "deep-fact": (WHOLE.replace('"cluster": {', '"x": ' + "[" * 60 + "]" * 60 + ', "cluster": {'), "too deeply"),
    "deep": ("[" * 100_000, "too deeply"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_baseline_exits_2_before_the_run(case, sched, dumps):
    text, cause = BAD[case]
    Path("old.json").write_text(text)
    ran = sched("verify --from good.json --baseline old.json --json old.json")
    assert (ran.code, Path("old.json").read_text()) == (2, text)
    assert ran.text.startswith("error: old.json") and cause in ran.text


def test_an_interrupt_is_recognised_in_a_file_that_has_only_its_words(tmp_path):
    stored = read_report(save(tmp_path / "old.json", result("skipped", summary="not started: the run was interrupted")))

    assert stored.results[0].circumstance == "interrupted"
