"""Writes a cluster's redacted state as one JSON document, an object to a line."""

import json
from collections.abc import Iterator

from kubectl_sched.masking import masked
from kubectl_sched.rules import kinds
from kubectl_sched.state.shapes import SHAPES
from kubectl_sched.state.source import DeniedError, Source

FORMAT = 1
KIND = "SchedSnapshot"


def unreadable_kinds(source: Source) -> dict[str, str]:
    unreadable = {}
    for kind in SHAPES:
        try:
            source.objects(kind)
        except DeniedError as error:
            if kind == kinds.NODE:
                raise
            unreadable[kind.name] = str(error)
    return unreadable


def snapshot_lines(source: Source, unreadable: dict[str, str]) -> Iterator[str]:
    readable = [kind for kind in SHAPES if kind.name not in unreadable]
    head = {
        "kind": KIND,
        "format": FORMAT,
        "takenAt": source.taken_at.isoformat(timespec="seconds"),
        "kubernetesVersion": masked(source.version),
        "kinds": [kind.name for kind in readable],
        "unreadable": {kind: masked(why) for kind, why in unreadable.items()},
    }
    yield json.dumps(head)[:-1] + ', "items": ['
    items = [item for kind in readable for item in source.objects(kind)]
    for index, item in enumerate(items, 1):
        yield json.dumps(item, separators=(",", ":")) + ("," if index < len(items) else "")
    yield "]}"
