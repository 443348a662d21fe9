"""The `rejected` key: the API server must say no, for the stated field and reason, and in the stated words."""

import re

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.kube.client import ApiError
from kubectl_sched.outcomes import Failure
from kubectl_sched.scenario.format.refusal import Refusal
from kubectl_sched.text import some


def check_refusal(context: ScenarioContext, what: str, refusal: ApiError | None, wanted: Refusal) -> None:
    expected = f"{what} to be rejected{_described(wanted)}"
    if refusal is None:
        raise Failure(expected, f"the API server accepted {what}")
    # A fault or a missing right says nothing about the object.
    if refusal.is_transient or refusal.status in (401, 404) or " cannot create resource " in refusal.message:
        raise refusal
    if not has_stated_cause(refusal, wanted):
        causes = some(dict.fromkeys(f"{reason} at {field}" for reason, field in refusal.causes if field))
        seen = f"the API server rejected it for {causes or refusal.reason or 'no stated reason'}: {refusal.message}"
        raise Failure(expected, seen)
    message = context.as_written(refusal.message)
    if not all(context.as_written(context.fill_in(each)) in message for each in wanted.message):
        # What a webhook or a policy says is the user's own wording.
        is_kubernetes = not re.search("denied (the )?request", refusal.message)
        seen = f"the API server rejected it in other words: {refusal.message}"
        raise Failure(expected, seen, in_other_words=is_kubernetes)


def has_stated_cause(refusal: ApiError, wanted: Refusal) -> bool:
    """The field and the reason must be those of one cause."""
    return any(
        (not wanted.field or any(_ends_with(field, each) for each in wanted.field))
        and (not wanted.reason or reason in wanted.reason or refusal.reason in wanted.reason)
        for reason, field in refusal.causes or [("", "")]
    )


def _ends_with(path: str, end: str) -> bool:
    """An index depends on what else is in the list, such as a simulated node's own taint."""
    path, end = (re.sub(r"\[[^\]]*\]", "", f".{each}") for each in (path, end))
    return path.endswith(end)


def _described(wanted: Refusal) -> str:
    reason = f" for {' or '.join(wanted.reason)}" if wanted.reason else ""
    field = f" at {' or '.join(wanted.field)}" if wanted.field else ""
    return reason + field + "".join(f" with '{each}'" for each in wanted.message if each)
