"""Kubernetes promises nothing about its messages, so a version that has not been verified may word them anew."""

from typing import Any

from kubectl_sched.diagnosis.scheduler_message import Reason, has_unknown_wording
from kubectl_sched.rules.subset import OPERATORS
from kubectl_sched.scenario.format.versions import in_range
from kubectl_sched.settings import SUPPORTED_KUBERNETES

NEWEST_VERIFIED = SUPPORTED_KUBERNETES[-1]


def may_have_new_wording(version: str) -> bool:
    return in_range(version, f">{NEWEST_VERIFIED}")


def may_be_worded_anew(reasons: list[Reason], version: str) -> bool:
    return has_unknown_wording(reasons) and may_have_new_wording(version)


def without_messages(pattern: Any) -> Any:
    """A pattern under 'match', less what it asks of Kubernetes' messages. A terminated container's is its own."""
    if isinstance(pattern, list):
        return list(map(without_messages, pattern))
    if not isinstance(pattern, dict):
        return pattern
    return {
        key: value if key in ("terminated", *OPERATORS) else without_messages(value)
        for key, value in pattern.items()
        if key != "message"
    }


def about_new_wording(version: str, what_happened: str) -> str:
    return (
        f"no verdict, because the wording may be new: Kubernetes {version} is later than {NEWEST_VERIFIED}, the newest "
        f"version that this kubectl-sched was verified on. Upgrade kubectl-sched, or judge this yourself: "
        f"{what_happened}"
    )
