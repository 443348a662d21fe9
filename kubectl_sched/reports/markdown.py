"""A short summary for a pull request or a CI job's page."""

import re

from kubectl_sched.reports.comparison import fact_text
from kubectl_sched.reports.terminal import headline, shared_caveat, skips_by_reason, verdict_of
from kubectl_sched.results import Report
from kubectl_sched.text import one_line, some

_MOST_ROWS = 25  # which keeps the whole under the 65,536 characters of a GitHub comment


def markdown_of(report: Report) -> str:
    where = [_code(fact_text(report.cluster[key])) for key in ("context", "dump", "version") if report.cluster.get(key)]
    lines = [f"## kubectl-sched: {verdict_of(report)}", "", headline(report)]
    if where:
        lines += ["", f"On {', '.join(where)}."]
    if caveat := shared_caveat(report):
        lines += ["", _code(caveat, 1000)]
    if report.changes is not None:
        rows = [[each.kind, _code(each.subject), _code(each.before), _code(each.after)] for each in report.changes]
        lines += _table("Changes since the baseline", ["Change", "What", "Before", "After"], rows)
        if not rows:
            lines += ["", "Nothing changed since the baseline."]
    red = [each for each in report.results if each.verdict in ("failed", "error")]
    lines += _table(
        "Failures and errors", ["Name", "Outcome", "Why"], [[_code(r.id), r.verdict, _code(r.why)] for r in red]
    )
    warned = [[_code(each.id), _code(each.summary)] for each in report.results if each.has_warnings]
    lines += _table("Warnings", ["Check", "Findings"], warned)
    skipped = [[_code(some(names, 12), 1000), _code(reason)] for reason, names in skips_by_reason(report).items()]
    lines += _table("Skipped", ["Names", "Why"], skipped, most=5)
    return "\n".join(lines) + "\n"


def _table(title: str, head: list[str], rows: list[list[str]], most: int = _MOST_ROWS) -> list[str]:
    if not rows:
        return []
    lines = ["", f"### {title}", ""]
    lines += [f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows[:most]]]
    if len(rows) > most:
        lines += ["", f"And {len(rows) - most} more."]
    return lines


def _code(text: str, limit: int = 200) -> str:
    """A code span, in which nothing is markup, a link or a mention.

    Renderers differ on escapes there, so the few characters that could end it, or its cell, become look-alikes.
    """
    look_alikes = {"`": "\u02cb", "|": "\u00a6", "<": "\u2039"}
    plain = re.sub("[`|<]", lambda found: look_alikes[found[0]], one_line(text, limit))
    if plain.endswith("\\"):
        plain += " "
    return f"`{plain}`" if plain else ""
