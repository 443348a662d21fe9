"""Reads YAML and JSON as people save it, remembering the line of every value."""

import codecs
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

import yaml

from kubectl_sched.errors import InputError, NoVerdictError
from kubectl_sched.masking import MASK
from kubectl_sched.text import shorten

Location = tuple[str | int, ...]
Shrink = Callable[[Any], Any]  # applied to each item of a top-level list of objects, as soon as it is read

EXTENSIONS = (".yaml", ".yml", ".json")

_Parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {
    spelling: value
    for value, words in ((None, "null ~"), (True, "true yes on"), (False, "false no off"))
    for word in words.split()
    for spelling in (word, word.upper(), word.title())
} | {"": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,30})")
_OCTAL = re.compile(r"0o?[0-7]{1,20}")
_FLOAT = re.compile(r"[-+]?(?=[0-9]*[.eE])([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?")
_JSON_STRING = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?')
_SLIPS = {
    r"^\s*```": "is a Markdown fence, so remove it",
    r"^ *\t": "is indented with a tab, so use spaces",
    r"(^|[-:]) *\xa0": "has a no-break space, so retype it as a plain one",
}
_STANDARD_TAG = "tag:yaml.org,2002:"
_TEXT_TAGS = ("!", _STANDARD_TAG + "str")
_PLAIN_TAGS = {None, "!"} | {_STANDARD_TAG + name for name in ("map", "seq", "str", "int", "float", "bool", "null")}


@dataclass(frozen=True)
class Limits:
    size: int = 1 << 20
    depth: int = 50
    values: int = 100_000  # counted after aliases are expanded, as is the size
    line_depth: int = 100  # lines are remembered only this far in, since a dump has millions of values
    is_confidential: bool = False  # no error then quotes the file, since a password may look like a tag or an alias


SMALL_FILE = Limits()


@dataclass
class Document:
    path: str
    data: Any
    lines: dict[Location, int] = field(default_factory=dict)

    def line_of(self, location: Sequence[str | int]) -> int:
        """The line of a value, or of the nearest thing around it that the file spells out."""
        known: Location = ()
        for part in location:
            if (*known, part) in self.lines:
                known = (*known, part)
        return self.lines.get(known, 1)

    def error(self, location: Sequence[str | int], cause: str) -> InputError:
        return InputError.at(self.path, self.line_of(location), cause)


def data_files(path: Path) -> list[Path]:
    """The file itself, or the YAML and JSON files at any depth in a folder, less hidden ones."""
    if not path.is_dir():
        return [path]
    return [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in EXTENSIONS
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not file.is_dir()
    ]


def read_documents(path: Path, limits: Limits = SMALL_FILE) -> list[Document]:
    """Every non-empty document in a file."""
    return parse_documents(read_text(path, limits), str(path), limits)


def read_document(path: Path, what: str, limits: Limits = SMALL_FILE) -> Document:
    """The one mapping that a file must hold."""
    return only_mapping(read_documents(path, limits), path, what)


def only_mapping(documents: list[Document], path: Path, what: str) -> Document:
    if not documents:
        raise InputError.at(path, 1, f"the file is empty; expected {what}")
    if len(documents) > 1:
        raise documents[1].error((), f"a second document starts here; the file must hold only {what}")
    if not isinstance(documents[0].data, dict):
        raise documents[0].error((), f"expected {what}, written as keys and values")
    return documents[0]


def read_text(path: Path, limits: Limits = SMALL_FILE) -> str:
    """A file's text; '-' is standard input."""
    too_large = InputError.at(path, None, f"is larger than the limit of {limits.size >> 20} MiB")
    try:
        if str(path) == "-":
            if sys.stdin is None:
                raise NoVerdictError("standard input is closed")
            raw = _read_past(sys.stdin.buffer, limits.size)
        elif path.stat().st_size > limits.size:
            raise too_large
        else:
            with path.open("rb") as file:
                raw = _read_past(file, limits.size)
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from None
    if len(raw) > limits.size:
        raise too_large
    encoding = "utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError.at(path, line, "is not UTF-8 text; save it as UTF-8") from None


def _read_past(file: BinaryIO, limit: int) -> bytearray:
    """In pieces, because one read sets aside as much memory as it is asked for."""
    raw = bytearray()
    while len(raw) <= limit and (piece := file.read(1 << 20)):
        raw += piece
    return raw


def parse_documents(text: str, path: str, limits: Limits = SMALL_FILE, shrink: Shrink | None = None) -> list[Document]:
    # Only aliases can make more values than there are characters, so a generous limit is no help to them.
    limits = replace(limits, values=min(limits.values, max(SMALL_FILE.values, len(text))))
    try:
        return list(_Builder(text, path, limits, shrink).documents())
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = min(mark.line + 1, text.rstrip().count("\n") + 1) if mark else 1
        cause = " ".join(filter(None, [error.problem, error.context]))
        if "nesting depth" in cause:  # the parser looks ahead, and so can reach its own, higher limit first
            raise InputError.at(path, line, f"nested deeper than the limit of {limits.depth} levels") from None
        cause += _likely_slip(text, line)
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        cause = "it holds a control character"
    try:
        # YAML parsers refuse a few spellings that JSON allows, such as surrogate pairs.
        json.loads(text)
        respelled = _JSON_STRING.sub(_as_yaml_string, text).replace("\t", " ")
        return list(_Builder(respelled, path, limits, shrink).documents())
    except (ValueError, RecursionError, yaml.YAMLError):
        raise InputError.at(path, line, f"not valid YAML: {cause}") from None


def json_fault(error: ValueError) -> str:
    """Without the words that lead up to a position, since the line is told apart."""
    return re.sub(r"( starting)? at$", "", str(getattr(error, "msg", error)))


def _likely_slip(text: str, line: int) -> str:
    """What pasting tends to leave on the faulty line, or on the one before it."""
    nearby = list(enumerate(text.split("\n", line)[:line], 1))[-2:]
    for number, written in reversed(nearby):
        for pattern, slip in _SLIPS.items():
            if re.search(pattern, written):
                return f"; line {number} {slip}"
    return ""


def _as_yaml_string(found: re.Match[str]) -> str:
    """Respelled in place, so that lines and duplicate keys survive. A key marked with ? may be of any length."""
    escaped = json.loads(found[1]).encode("unicode_escape").decode().replace('"', '\\"')
    return f'? "{escaped}"{found[2]} ' if found[2] else f'"{escaped}"'


@dataclass
class _Anchor:
    value: Any
    values: int
    size: int
    depth: int


class _Builder:
    """Builds values from parser events, so that a limit stops the work as soon as it is passed."""

    def __init__(self, text: str, path: str, limits: Limits, shrink: Shrink | None) -> None:
        self._shrink = shrink
        self._next = _Parser(text).get_event
        self._path = path
        self._limits = limits
        self._lines: dict[Location, int] = {}
        self._anchors: dict[str, _Anchor] = {}
        self._values = self._size = self._deepest = 0

    def documents(self) -> Iterator[Document]:
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                first = self._next()
                self._lines, self._anchors = {(): first.start_mark.line + 1}, {}
                if (data := self._value(first, ())) is not None:
                    yield Document(self._path, data, self._lines)

    def _refuse(self, event: Any, cause: str) -> InputError:
        return InputError.at(self._path, event.start_mark.line + 1, cause)

    def _quoted(self, written: str) -> str:
        return MASK if self._limits.is_confidential else shorten(written, 60)

    def _spend(self, event: Any, values: int, size: int, depth: int) -> None:
        self._values += values
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > self._limits.depth:
            raise self._refuse(event, f"nested deeper than the limit of {self._limits.depth} levels")
        if self._values > self._limits.values or self._size > self._limits.size:
            limit = f"{self._limits.values:,} values or {self._limits.size >> 20} MiB"
            raise self._refuse(event, f"past the limit of {limit}, aliases included")

    def _value(self, event: Any, at: Location) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if (anchor := self._anchors.get(event.anchor or "")) is None:
                raise self._refuse(
                    event, f"the alias *{self._quoted(event.anchor or '')} names no earlier, finished anchor"
                )
            self._spend(event, anchor.values, anchor.size, len(at) + anchor.depth)
            return _copy(anchor.value)
        if event.tag not in _PLAIN_TAGS:
            raise self._refuse(event, f"the YAML tag {self._quoted(event.tag)} is not supported")
        values, size, deepest = self._values, self._size, self._deepest
        self._deepest = 0
        if isinstance(event, yaml.ScalarEvent):
            self._spend(event, 1, len(event.value), len(at))
            value = _scalar(event)
        else:
            self._spend(event, 1, 0, len(at))
            value = self._mapping(at) if isinstance(event, yaml.MappingStartEvent) else self._sequence(at)
        if event.anchor:
            grown = self._values - values, self._size - size, self._deepest - len(at)
            self._anchors[event.anchor] = _Anchor(value, *grown)
        self._deepest = max(self._deepest, deepest)
        return value

    def _sequence(self, at: Location) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            item = self._value(event, self._note((*at, len(items)), event))
            items.append(self._shrink(item) if self._shrink and at == ("items",) else item)
        return items

    def _mapping(self, at: Location) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        is_deep = len(at) >= self._limits.line_depth
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._refuse(event, "a key must be plain text")
            key = sys.intern(event.value)
            if key in own:
                first = self._lines.get((*at, key))
                where = f" (first on line {first})" if first else ""
                raise self._refuse(event, f"duplicate key '{self._quoted(key)}'{where}; remove one")
            self._size += len(key)
            following = self._next()
            if type(following) is yaml.ScalarEvent and not (following.anchor or following.tag) and is_deep:
                # Most of a large dump takes this shorter way. The limits are checked at the next container.
                self._values += 1
                self._size += len(following.value)
                value = _scalar(following)
            else:
                value = self._value(following, self._note((*at, key), event))
            if key == "<<" and not event.style:
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise self._refuse(event, "<< merges only mappings")
                    merged = source | merged
            else:
                own[key] = value
        return merged | own if merged else own

    def _note(self, at: Location, event: Any) -> Location:
        if len(at) <= self._limits.line_depth:
            self._lines[at] = event.start_mark.line + 1
        return at


def _scalar(event: yaml.ScalarEvent) -> Any:
    return event.value if event.style or event.tag in _TEXT_TAGS else plain_scalar(event.value)


def plain_scalar(text: str) -> Any:
    """Dates and times stay text, as they do in Kubernetes."""
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _OCTAL.fullmatch(text):
        return int(text, 8)
    return float(text) if _FLOAT.fullmatch(text) else text


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if isinstance(value, list) else value
