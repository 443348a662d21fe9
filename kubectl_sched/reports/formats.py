"""The report formats. A row here gives every command that reports a flag of the row's name."""

import pkgutil
from dataclasses import astuple, dataclass

from kubectl_sched.results import Report


@dataclass(frozen=True)
class Format:
    name: str
    help: str
    renderer: str  # MODULE:FUNCTION, imported on use so that --help stays quick

    def __post_init__(self) -> None:
        if not all(astuple(self)):
            raise TypeError(f"a report format needs a name, a help text and a renderer: {self}")

    def render(self, report: Report) -> str:
        return str(pkgutil.resolve_name(f"{__package__}.{self.renderer}")(report))


FORMATS = (
    Format("junit", "Write JUnit XML, for a CI system.", "junit:junit_of"),
    Format("json", "Write the results as JSON, for --baseline and compare.", "stored:json_of"),
    Format("html", "Write a self-contained HTML report.", "html:html_of"),
    Format("markdown", "Write a short Markdown summary.", "markdown:markdown_of"),
    Format("metrics", "Write Prometheus metrics, for trends and alerts.", "metrics:metrics_of"),
)
