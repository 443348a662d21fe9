"""The terminal and Markdown say once what many results have in common."""

import pytest

from kubectl_sched.reports.junit import junit_of
from kubectl_sched.reports.markdown import markdown_of
from kubectl_sched.reports.terminal import Terminal
from kubectl_sched.results import Report, Result

CAVEAT = "In this copy, webhooks did not run."


def result(name, outcome, why, **fields):
    return Result("topic", name, "It holds.", outcome, summary=why.partition("\n")[0], detail=why, **fields)


def report_of(*results):
    return Report("2026-01-01T00:00:00+00:00", results=list(results))


def printed(capsys, report, last_line=""):
    terminal = Terminal()
    for each in report.results:
        terminal.finished(each)
    terminal.line(last_line)
    terminal.summarise(report)
    return capsys.readouterr().out


def test_a_reason_that_skips_share_is_given_once_with_their_names(capsys):
    report = report_of(*(result(name, "skipped", "no GPU") for name in "abc"), result("d", "skipped", "no zone"))
    for text in (printed(capsys, report), markdown_of(report)):
        assert [text.count(words) for words in ("no GPU", "no zone")] == [1, 1]
        assert [text.count(f"topic/{name}") for name in "abcd"] == [1, 1, 1, 1]
    assert junit_of(report).count('message="no GPU"') == 3


def test_a_skip_that_is_a_regression_is_shown_only_as_a_failure(capsys):
    text = printed(capsys, report_of(result("a", "skipped", "no GPU", regressed=True)))
    assert "SKIP" not in text
    assert "FAIL topic/a\n  passed in the baseline, and is now skipped: no GPU" in text


@pytest.mark.parametrize("last_line", ["", CAVEAT])
@pytest.mark.parametrize("outcomes", [["passed"], ["failed"], ["passed", "failed", "failed"]])
def test_a_caveat_is_given_once(capsys, outcomes, last_line):
    report = report_of(*(result(str(index), each, f"Seen: it\n{CAVEAT}") for index, each in enumerate(outcomes)))
    assert printed(capsys, report, last_line).count(CAVEAT) == markdown_of(report).count(CAVEAT) == 1
    assert junit_of(report).count(CAVEAT) == len(outcomes)


def test_a_last_line_that_only_some_share_stays_with_them(capsys):
    details = [f"Seen: it\n{CAVEAT}", f"Seen: it\n{CAVEAT}", "Seen: it\nAdd a node."]
    text = printed(capsys, report_of(*(result(str(index), "failed", each) for index, each in enumerate(details))))
    assert text.count(f"\n  {CAVEAT}") == 2
