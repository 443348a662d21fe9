import os
from pathlib import Path

import pytest

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.reports.files import write_whole
from kubectl_sched.reports.formats import FORMATS, Format
from kubectl_sched.reports.outputs import Outputs
from tests.reports.made import report, result, save


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--html .", "is a folder"),
        ("--json good.json/under", "cannot be written"),
        ("--markdown loop", "cannot be written"),
        ("--json loop", "cannot be written"),
        (f"--junit {'n' * 300}", "cannot be written"),
        ("--json good.json", "a file that this run reads"),
        ("--baseline old.json --html old.json", "a file that this run reads"),
        ("--json same --html ./same", "another report"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_path_is_refused_before_the_run(flags, cause, sched, dumps):
    Path("loop").symlink_to("loop")
    save("old.json", result("passed"))
    ran = sched(f"verify --from good.json {flags}")
    assert ran.code == 2 and ran.text.startswith("error: ") and cause in ran.text


@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError(28, "full"), NoVerdictError), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_broken_write_keeps_the_old_file_and_no_draft(fault, raised, monkeypatch, tmp_path):
    def fail(descriptor):
        raise fault

    (path := tmp_path / "report").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_whole(path, "new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_link_is_followed_and_folders_are_made():
    Path("link").symlink_to("a/b/report")
    write_whole(Path("link"), "new")
    assert Path("link").is_symlink() and Path("a/b/report").read_text() == "new"


def test_one_fault_does_not_cost_the_other_reports():
    Path("file").touch()
    with pytest.raises(NoVerdictError, match="file/junit"):
        Outputs(junit=Path("file/junit"), html=Path("page")).write(report(result("passed"), signal=15))
    assert "<h1>Interrupted" in Path("page").read_text(encoding="utf-8")


@pytest.mark.parametrize("form", FORMATS, ids=lambda each: each.name)
def test_each_row_of_the_table_of_formats_renders_a_report(form):
    said = 'verdict="failed"} 1' if form.name == "metrics" else "the summary"
    assert said in form.render(report(result("failed", summary="the summary", detail="the summary")))


def test_a_format_that_lacks_something_is_refused():
    with pytest.raises(TypeError, match="needs a name, a help text and a renderer"):
        Format("csv", "", "csv:csv_of")
