"""A short cut through the YAML that kubectl prints, whose lines are regular and mostly repeat.

An object with any other kind of line goes to the general reader, and so does the whole text if it has a fault.
"""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from kubectl_sched.documents import Document, Limits, Location, Shrink, parse_documents, plain_scalar
from kubectl_sched.errors import InputError

_HEAD = "apiVersion: v1\nitems:\n"
_TAIL = re.compile(r'\nkind: List(\nmetadata:(\n  \w+: "[0-9]*")*)?\n*')
_OWN_KIND = re.compile(r"""\n["']?kind["']? *:""")
_PLAIN = r"(?:[\w/]|--?\w)(?:[!-9;-~]|:(?=[!-~])| (?=[!\"$-~]))*"
_QUOTED = r"""'[ -&(-~]*'|"[ !#-\[\]-~]*\""""
_LINE = re.compile(
    rf"(?P<indent> {{0,40}})(?P<dash>- )?(?:(?P<key>\w[\w./-]{{0,400}}):(?: |$))?"
    rf"(?:(?P<quoted>{_QUOTED})|(?P<empty>{{}}|\[\])|(?P<plain>{_PLAIN}))?",
    re.ASCII,
)
_OPEN = object()  # a key whose value is on the lines below


class _UnusualError(Exception):
    pass


def is_cut_short(text: str) -> bool:
    """Told without parsing, since a cut in the middle of a line would be reported as bad syntax."""
    return text[:100].replace("\r\n", "\n").startswith(f"{_HEAD}- ") and not _OWN_KIND.search(text)


def kubectl_list(text: str, name: str, limits: Limits, shrink: Shrink) -> Document | None:
    """None unless the text is one sound list, laid out as kubectl does it."""
    text = text.replace("\r\n", "\n")
    end = text.rfind("\nkind: List")
    if not text.startswith(f"{_HEAD}- ") or end < 0 or not _TAIL.fullmatch(text, end):
        return None
    items: list[Any] = []
    lines: dict[Location, int] = {("items",): 2}
    start, line = len(_HEAD), 3
    while start < end:
        stop = end if (found := text.find("\n- ", start, end)) < 0 else found
        chunk = text[start:stop]
        try:
            item = _regular(chunk)
        except _UnusualError:
            if (item := _general(f"{chunk}\n", name, limits)) is None:
                return None
        lines["items", len(items)] = line
        items.append(shrink(item))
        start, line = stop + 1, line + chunk.count("\n") + 1
    return Document(name, {"apiVersion": "v1", "items": items, "kind": "List"}, lines)


def _general(chunk: str, name: str, limits: Limits) -> Any:
    try:
        documents = parse_documents(chunk, name, replace(limits, values=len(chunk), size=len(chunk)))
    except InputError:
        return None
    return documents[0].data[0] if len(documents) == 1 and len(documents[0].data) == 1 else None


@lru_cache(maxsize=20_000)
def _parts(line: str) -> tuple[int, str | None, Any]:
    """The level is odd for a list's entry, so that a list lies deeper than the key that it is aligned with."""
    found = _LINE.fullmatch(line) if len(line) < 1000 else None
    if not found or not (found["key"] or (found["dash"] and found.lastgroup != "dash")):
        raise _UnusualError
    value: Any = found["quoted"][1:-1] if found["quoted"] else _OPEN
    if found["plain"]:
        value = plain_scalar(found["plain"])
    elif found["empty"]:
        value = dict if found["empty"] == "{}" else list
    return 2 * len(found["indent"]) + bool(found["dash"]), found["key"], value


def _regular(chunk: str) -> Any:
    root: list[Any] = []
    inner: Any = root
    depth, open_key = 1, None
    outer: list[tuple[int, Any]] = []
    for level, key, value in map(_parts, chunk.split("\n")):
        if open_key and level > depth:
            outer.append((depth, inner))
            inner[open_key] = [] if level & 1 else {}
            depth, inner = level, inner[open_key]
        while level < depth and outer:
            depth, inner = outer.pop()
        if level != depth:
            raise _UnusualError
        open_key = None
        if value is _OPEN:
            open_key, value = key, None
        elif value is dict or value is list:
            value = value()
        if level & 1:
            inner.append(value if key is None else {key: value})
            if key is not None:
                outer.append((depth, inner))
                depth, inner = level + 3, inner[-1]
        elif key in inner:
            raise _UnusualError
        else:
            inner[key] = value
    return root[0]
