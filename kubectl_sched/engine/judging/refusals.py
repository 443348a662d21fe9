"""The `rejected` key: the API server must say no, in the stated words."""

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.kube.client import ApiError
from kubectl_sched.outcomes import Failure


def check_refusal(context: ScenarioContext, what: str, refusal: ApiError | None, words: list[str]) -> None:
    expected = f"{what} to be rejected" + "".join(f" with '{each}'" for each in words if each)
    if refusal is None:
        raise Failure(expected, f"the API server accepted {what}")
    # A fault or a missing right says nothing about the object.
    if refusal.is_transient or refusal.status in (401, 404) or " cannot create resource " in refusal.message:
        raise refusal
    message = context.as_written(refusal.message)
    if not all(context.as_written(context.fill_in(each)) in message for each in words):
        raise Failure(expected, f"the API server rejected it in other words: {refusal.message}")
