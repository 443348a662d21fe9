"""What the API server sends, made safe to print before anything else sees it."""

import base64
import contextlib
import json
import re
from typing import Any

from kubectl_sched.masking import hide
from kubectl_sched.rules.objects import Json, mapping
from kubectl_sched.text import unbroken, with_each_text

_NEWLINE = re.compile(rb"\\(n|u000[aA])")
# What messages quote, and the API server takes with a newline. The rest is compared or sent back, so stays exact.
_QUOTED = {"status", "message", "reason", "note", "ownerReferences", "involvedObject", "regarding", "gitVersion"}
_QUOTED |= {"name", "image", "schedulerName", "providerID", "claimName", "volumeName", "topologyKey"}
_CONTENT = {"data", "annotations", "managedFields"}
_LOGIN_FIELDS = ("auth", "password", "identitytoken", "registrytoken")


def decoded(data: bytes) -> Any:
    """A reply, or one line of a watch."""
    value = json.loads(data)
    if isinstance(value, dict) and value.get("kind") == "Secret" and "docker" in str(value.get("type")):
        _hide_pull_secret(value)
    if _NEWLINE.search(data):
        _unbreak(value)
    return value


def _unbreak(value: Any) -> None:
    if isinstance(value, list):
        for item in value:
            _unbreak(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in _QUOTED:
                value[key] = with_each_text(item, unbroken)
            elif key not in _CONTENT:
                _unbreak(item)


def _hide_pull_secret(secret: Json) -> None:
    for encoded in mapping(secret, "data").values():
        hide(encoded)
        with contextlib.suppress(ValueError):
            json.loads(base64.b64decode(encoded), object_hook=_hide_login)


def _hide_login(login: Json) -> None:
    hide(*(login.get(field) for field in _LOGIN_FIELDS))
    with contextlib.suppress(ValueError):
        pair = base64.b64decode(str(login.get("auth", ""))).decode()
        hide(pair, pair.partition(":")[2])
