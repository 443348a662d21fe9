"""A step that fails while a node lacks the run's own image says nothing about scheduling."""

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.rules.image_pulls import unfinished_pulls
from kubectl_sched.rules.objects import name_of
from kubectl_sched.rules.pods import PULL_FAILURES, containers_of, node_of, state_of, waiting_reasons


def missing_image(context: ScenarioContext) -> str:
    """The error to give instead; empty if there is none. Where a firewall drops packets, a pull hangs."""
    if not context.renderer.pulls_images:
        return ""
    for pod in context.pod_history.pods():
        users = [each["name"] for each in containers_of(pod["spec"]) if each.get("image") == context.image]
        if not users or state_of(pod) != "starting":
            continue
        has_failed = any(waiting_reasons(pod).get(name) in PULL_FAILURES for name in users)
        if has_failed or context.image in unfinished_pulls(context.events_of(pod)):
            return (
                f"{node_of(pod)} has not managed to pull {context.image} for pod {name_of(pod)}. "
                "Name an image that the nodes can pull with --image, and if need be --image-pull-secret."
            )
    return ""
