"""What a kubelet's events say of its pulls. The pod's status shows a pull only once it has failed."""

import re

from kubectl_sched.rules.objects import Json


def begun_pulls(events: list[Json]) -> set[str]:
    """An image that the node already had is not among them."""
    return _images_in(events, "Pulling")


def unfinished_pulls(events: list[Json]) -> set[str]:
    return begun_pulls(events) - _images_in(events, "Pulled")


def _images_in(events: list[Json], reason: str) -> set[str]:
    messages = [str(event.get("message")) for event in events if event.get("reason") == reason]
    return {image for message in messages for image in re.findall(r'image "([^"]+)"', message)}
