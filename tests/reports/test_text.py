"""Whatever a name or a message holds stays text."""

import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from kubectl_sched.reports.html import html_of
from kubectl_sched.reports.junit import junit_of
from kubectl_sched.reports.markdown import markdown_of
from kubectl_sched.reports.stored import read_report
from kubectl_sched.reports.terminal import Terminal
from kubectl_sched.results import Change, Report, Result
from tests.reports.made import result, save

TEXTS = {
    "markup": '"></pre></style><script>x</script>]]> {{ 7 * 7 }} &amp;',
    "markdown": "` | [a](b) ![c](d) **e** @f\n\n# g\n``` \\",
    "control": "\x00\x07\x1b[2J\x9b\r\u202e\ud800\uffff",
    "runner": "x\n::error::a\nb ##[error]c ##vso[task.complete]",
    "long": "W" * 100_000,
}
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\ud800\uffff]")
each_text = pytest.mark.parametrize("text", TEXTS.values(), ids=list(TEXTS))


def full_of(text):
    evidence = {
        "nodes": [{"name": text, "alias": text, "zone": text, "taints": [text], "devices": {text: text}}],
        "pods": [{"name": text, "state": text, "node": node, "causes": [text]} for node in (text, "")],
        "findings": [dict.fromkeys(("severity", "object", "problem", "consequence", "fix"), text)],
    }
    failed = Result(text, text, text, "failed", summary=text, detail=text, evidence=evidence)
    return Report(text, 1, {"context": text, text: {text: text}}, [failed], changes=[Change("new", text, text, text)])


def structure(page):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, attributes))
    parser.feed(page)
    return tags


@each_text
def test_html(text):
    page = html_of(full_of(text))
    assert structure(page) == structure(html_of(full_of("plain")))
    assert not CONTROL.search(page) and len(page) < 100_000


@each_text
def test_markdown(text):
    render = MarkdownIt().enable("table").render
    summary = markdown_of(full_of(text))
    assert structure(render(summary)) == structure(render(markdown_of(full_of("plain"))))
    assert not CONTROL.search(summary)


def test_markdown_fits_a_comment():
    many = full_of("W" * 1000)
    many.results, many.changes = many.results * 200, many.changes * 200
    assert len(markdown_of(many)) < 65_536


@each_text
def test_junit(text):
    xml = junit_of(full_of(text))
    tags = [each.tag for each in ElementTree.fromstring(xml.encode()).iter()]
    assert tags == [each.tag for each in ElementTree.fromstring(junit_of(full_of("plain"))).iter()]
    assert not CONTROL.search(xml) and len(xml) < 100_000


@each_text
def test_terminal(text, capsys):
    Terminal().finished(full_of(text).results[0])
    Terminal().summarise(full_of(text))
    shown = capsys.readouterr().out
    assert not CONTROL.search(shown) and len(shown) < 50_000
    assert not re.search(r"(?m)^\s*::|##(vso)?\[", shown)


@pytest.mark.parametrize("odd", [None, 7, True, "text", [], [None, 1, []], {"a": {"b": 1}}, [{}], 10**30], ids=repr)
def test_evidence_of_any_shape_is_drawn(odd, tmp_path):
    record = dict.fromkeys(("name", "alias", "zone", "taints", "devices", "node", "state", "causes", "fix"), odd)
    for value in (odd, [record]):
        evidence = dict.fromkeys(("nodes", "pods", "findings", "warnings"), value)
        results = [result(outcome, evidence=evidence) for outcome in ("failed", "passed")]
        stored = read_report(save(tmp_path / "run.json", *results, cluster={"version": value}))
        for render in (html_of, markdown_of, junit_of):
            assert render(stored)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color(no_color, coloured, monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    Terminal().finished(result("failed", "[bold]name"))
    shown = capsys.readouterr().out
    assert ("\x1b[" in shown) == coloured and "[bold]name" in shown
