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
from kubectl_sched.reports.metrics import metrics_of
from kubectl_sched.reports.stored import read_report
from kubectl_sched.reports.terminal import Terminal
from kubectl_sched.results import Change, Report, Result
from tests.reports.made import pool, report, result, save, zone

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
    failed = Result(f"a{text}", text, text, "failed", summary=text, detail=text, evidence=evidence)
    fleet = [pool(f"b{text}", zone(text, devices=2), resource=text, not_checked=[text], summary=text), pool("at-zero")]
    cluster = {"context": text, text: {text: text}, "poolsLeftOut": [text]}
    return Report(text, 1, cluster, [failed, *fleet], changes=[Change("new", text, text, text)])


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
    plain = structure(render(markdown_of(full_of("plain"))))
    # A message that is cut has one more paragraph, which says so.
    assert structure(render(re.sub("This message is cut.*", "", summary))) == plain
    assert not CONTROL.search(summary)


@pytest.mark.parametrize("text", ["W" * 1000, "\U0001f600" * 2000, "`" * 30_000, "a\n" * 5000], ids=len)
def test_markdown_fits_a_comment(text):
    many = full_of(text)
    others = [result(outcome, text, summary=f"{n}{text}") for n in range(10) for outcome in ("skipped", "passed")]
    for each in others:
        each.warn([text])
    many.results, many.changes = many.results * 70 + others, many.changes * 70
    summary = markdown_of(many)
    assert len(summary.encode()) < 65_536 and "There is no room for" in summary


def blocks_of(*results):
    return [each.content for each in MarkdownIt().parse(markdown_of(report(*results))) if each.type == "fence"]


FINDING = "failure: node/a: " + "it is wrong, " * 40 + "\n  fix: kubectl get `x` ```y``` <z> | grep '\\|' @me"


def test_markdown_keeps_each_message_as_it_is():
    messages = [FINDING, "\n\n".join([FINDING] * 50), "Seen: 1"]
    assert blocks_of(*(result("failed", detail=each) for each in messages)) == [f"{each}\n" for each in messages]


def test_markdown_cuts_only_the_longest_messages_and_only_between_findings():
    long = result("failed", detail="\n\n".join([FINDING] * 200))
    *cut, short = blocks_of(long, long, result("error", detail=FINDING))
    assert short == f"{FINDING}\n" and len(cut) == 2
    for each in cut:
        assert set(each.strip().split("\n\n")) == {FINDING} and 40 < each.count(FINDING) < 200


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
        evidence = dict.fromkeys(("nodes", "pods", "findings", "warnings", "pool"), value)
        results = [Result("pools", "a", "", outcome, evidence=evidence) for outcome in ("failed", "passed", "error")]
        results.append(pool("b", dict.fromkeys(zone(""), odd) | {"zone": "a", "podRan": False}, resource="a/gpu"))
        cluster = dict.fromkeys(("version", "poolsLeftOut"), value)
        stored = read_report(save(tmp_path / "run.json", *results, cluster=cluster))
        for render in (html_of, markdown_of, junit_of, metrics_of):
            assert render(stored)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color(no_color, coloured, monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    Terminal().finished(result("failed", "[bold]name"))
    shown = capsys.readouterr().out
    assert ("\x1b[" in shown) == coloured and "[bold]name" in shown
