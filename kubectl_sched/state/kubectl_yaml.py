"""Reads the objects of kubectl's YAML list with yaml-rs, since PyYAML takes minutes over a large cluster."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import yaml_rs

from kubectl_sched.documents import ALREADY_READ, Document, Limits, parse_documents

# One object at a time, so that memory holds only what is kept of each.
_LIST_ENTRY = re.compile(r"^( {0,4})- (?:apiVersion|kind|metadata):.*\n(?:\1 .*\n| *(?:#.*)?\n)*+(?!\1 )", re.MULTILINE)
_WHOLE_NUMBER = r"-?(?:0|[1-9]\d{0,17})"
_ANY_NUMBER = r"[-+]*(?:0[xob][-+\w]+|\.?(?:inf|infinity|nan)|(?=[\d_.])[\d_]*+\.?[\d_]*+(?:e[-+]?[\d_]+)?)"
_VALUE_END = r"(?:[ ]*(?:$|[,\]}])|[ ]+\#)"
# yaml-rs reads YAML 1.2 and Kubernetes reads 1.1. kubectl prints nothing on which they differ, but a person may.
_NEEDS_PYYAML = re.compile(
    rf"""(?:^|[-:][ ]|[,\[{{])[ ]*+(?:                  # where a key or a value starts:
        [&*!?] | <<                                     # an anchor, an alias, a tag or a merge
        | (?<=[ ]{{48}}) | -[ ]+-[ ]                    # deep nesting
        | (?:true|false|null|~|{_ANY_NUMBER})?[ ]*:(?:[ ]|$)  # a key that would not stay text
        | (?!{_WHOLE_NUMBER}{_VALUE_END})(?:yes|no|on|off|{_ANY_NUMBER}){_VALUE_END}
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_ONLY_YAML_RS_TAKES = re.compile(r"[\]}] *:(?: |$)|[,\[{] *[|>]")  # such as a list for a key
_SPARE_MEMORY = 80 << 20  # address space only, which is never touched
_MOST_BRACKETS = 48  # with the indentation, this keeps an entry within the limit on nesting


@lru_cache(maxsize=20_000)  # Most of a dump's lines repeat.
def _needs_pyyaml(line: str) -> bool:
    if not (line.isascii() and line.isprintable()):
        return True
    return bool(_NEEDS_PYYAML.search(line) or _ONLY_YAML_RS_TAKES.search(line))


def parse_dump(text: str, name: str, limits: Limits, shrink: Callable[[Any], Any]) -> list[Document]:
    """PyYAML reads what lies around the entries, and any entry that is unusual or has a fault to report."""
    entries: dict[int, Any] = {}
    line, counted_to = 1, 0

    def take_out(found: re.Match[str]) -> str:
        nonlocal line, counted_to
        entry = found[0]
        line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
        brackets = entry.count("[") + entry.count("{") - entry.count("{}")
        if brackets > _MOST_BRACKETS or any(map(_needs_pyyaml, entry.split("\n"))):
            return entry
        if len(entries) % 50 == 0 or len(entry) > 20_000:
            bytes(_SPARE_MEMORY + 50 * len(entry))  # Python raises a MemoryError, where yaml-rs would abort.
        try:
            # yaml-rs misreads an empty block scalar at the very end, so another entry follows.
            value, _ = yaml_rs.loads(f"{entry}{found[1]}- end", parse_datetime=False)
        except ValueError:
            return entry
        entries[line] = shrink(value)
        return f"{found[1]}- {ALREADY_READ} ''" + "\n" * entry.count("\n")

    return parse_documents(_LIST_ENTRY.sub(take_out, text), name, limits, entries)
