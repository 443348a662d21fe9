"""`compare`, which needs only two stored reports."""

from pathlib import Path

from kubectl_sched.reports.comparison import compare, comparison_exit_code
from kubectl_sched.reports.outputs import Outputs
from kubectl_sched.reports.stored import read_report
from kubectl_sched.reports.terminal import Terminal
from kubectl_sched.selection.flags import ReportFlags


def compare_runs(before: Path, after: Path, reports: ReportFlags) -> int:
    baseline, report = read_report(before), read_report(after)
    outputs = Outputs(**vars(reports))
    outputs.check([before, after])
    compare(baseline, report)
    Terminal().show_changes(report)
    outputs.write(report)
    return comparison_exit_code(report)
