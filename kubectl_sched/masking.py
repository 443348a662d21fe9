"""The credentials that this process has read, so that no text leaves it with one inside."""

import os
import re
from collections.abc import Iterable, Mapping

MASK = "***"

_SHORTEST = 8  # a shorter password may be a common word, so it is known only together with what is sent around it
_PIECE = 16  # a credential that was cut, wrapped or escaped on its way back is still known by any run this long
_LONG_WORD = re.compile(rf"\S{{{_PIECE},}}")
_URL_PASSWORD = re.compile(r"(://[^\s/:@]*:)[^\s/]+(?=@)")
_TELLING_NAME = r"(?:secret|token|password|passwd|passphrase|key|keydata)"
_SUSPECTS = re.compile(
    rf"(?i)((?:{_TELLING_NAME}(?:=|\\?[\"']\s*:\s*)|authorization:\s*\w+\s)\\?[\"']?)[^\s\"']+"
    r"|-----BEGIN(?s:.*)"
    r"|(?<![\w+/=-])(?=[\w+/=-]{0,80}\d)[\w+/=-]{40,}"
    r"|(?<![\w+=-])(?=[\w+=-]{0,80}\d)[\w+=-]{24,}"
)

_whole: set[str] = set()
_pieces: set[str] = set()


def hide(*credentials: object) -> None:
    """From now on, masked() knows these."""
    for credential in (str(each).strip() for each in credentials if each):
        _whole.update(each for each in (credential, *credential.split()) if len(each) >= _SHORTEST)
        _pieces.update(credential[start : start + _PIECE] for start in range(len(credential) - _PIECE + 1))


def credentials_in(settings: Mapping[str, str]) -> list[str]:
    """The values whose names, such as AWS_SESSION_TOKEN or --client-secret, say that they are credentials."""
    return [value for name, value in settings.items() if re.search(rf"(?i){_TELLING_NAME}(_id)?$", name)]


def masked(text: str) -> str:
    if _pieces:
        text = _LONG_WORD.sub(_without_pieces, text)
    return _URL_PASSWORD.sub(rf"\1{MASK}", _without(text, _whole.copy()))


def warily_masked(text: str, given: Iterable[str] = ()) -> str:
    """For the words of a program that handles credentials: also what it was given, and whatever looks like one."""
    known = [each for each in (*given, *credentials_in(os.environ)) if len(each) >= _SHORTEST]
    return _SUSPECTS.sub(lambda found: (found[1] or "") + MASK, masked(_without(text, known)))


def _without(text: str, credentials: Iterable[str]) -> str:
    for credential in sorted(credentials, key=len, reverse=True):
        text = text.replace(credential, MASK)
    return text


def _without_pieces(found: re.Match[str]) -> str:
    word, covered = found[0], 0
    kept: list[str] = []
    for start in range(len(word) - _PIECE + 1):
        if word[start : start + _PIECE] in _pieces:
            if not kept or start > covered:
                kept += [word[covered:start], MASK]
            covered = start + _PIECE
    return "".join(kept) + word[covered:]
