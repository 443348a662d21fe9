"""The events that an expect step asks for."""

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, name_of, namespace_of, uid_of
from kubectl_sched.scenario.format.expectation import Event
from kubectl_sched.text import some


def missing_event(context: ScenarioContext, wanted: list[Event], subjects: list[Json]) -> str:
    """What was seen in place of an expected event; empty if all are there."""
    if not wanted:
        return ""
    if not subjects:
        return "nothing for an event to be about"
    uids, names = set(map(uid_of, subjects)), {(each["kind"], name_of(each)) for each in subjects}
    seen = [
        (str(event.get("reason")), context.as_written(str(event.get("message"))))
        for event in context.client.list_all(kinds.EVENT, namespace_of(subjects[0]) or "default")
        for about in [event["involvedObject"]]
        # The taint-eviction controller's events carry no UID.
        if (about["uid"] in uids if about.get("uid") else (about.get("kind"), about.get("name")) in names)
    ]
    for event in wanted:
        if not any(_is_it(context, event, reason, message) for reason, message in seen):
            return "the events " + (some(dict.fromkeys(f"'{reason}: {message}'" for reason, message in seen)) or "none")
    return ""


def _is_it(context: ScenarioContext, wanted: Event, reason: str, message: str) -> bool:
    text, part = (context.as_written(context.fill_in(each or "")) for each in (wanted.text, wanted.message))
    return (text == reason or text in message) and wanted.reason in (None, reason) and part in message
