"""${zone.a}, ${node.general-0}, ${namespace} and ${namespace.other}."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from kubectl_sched.documents import Location

# A shell variable in a container's command has no dot, and so is left alone.
_PLACEHOLDER = re.compile(r"\$\{(namespace|[a-z]+\.[^}\s]*)\}")


def placeholders_in(value: Any, at: Location = ()) -> Iterator[tuple[str, Location]]:
    if isinstance(value, str):
        yield from ((name, at) for name in _PLACEHOLDER.findall(value))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from placeholders_in(key, (*at, key))
            yield from placeholders_in(item, (*at, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from placeholders_in(item, (*at, index))


def substitute(value: Any, values: Mapping[str, str]) -> Any:
    """A deep copy with every placeholder filled in."""
    if isinstance(value, str):
        return _PLACEHOLDER.sub(lambda found: values[found[1]], value) if "${" in value else value
    if isinstance(value, dict):
        return {substitute(key, values): substitute(item, values) for key, item in value.items()}
    return [substitute(item, values) for item in value] if isinstance(value, list) else value
