"""Makes a kubeconfig's credentials known to the mask, and refuses those that a library would choke on and quote."""

import base64
import re
from urllib.parse import unquote, urlsplit

import urllib3

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.masking import hide
from kubectl_sched.rules.objects import Json, mapping

_PROVIDER_FIELDS = ("access-token", "id-token", "refresh-token", "client-secret")


def hide_user(user: Json) -> None:
    provider = mapping(user, "auth-provider", "config")
    hide(user.get("token"), user.get("client-key-data"), *map(provider.get, _PROVIDER_FIELDS))
    if "password" in user:
        _hide_login(str(user.get("username")), str(user["password"]))


def _hide_login(name: str, password: str) -> None:
    pair = f"{name}:{password}"
    hide(password, pair, base64.b64encode(pair.encode(errors="replace")).decode())


def authorization(scheme: str, token: str, source: str) -> str:
    """The header's value. Space around a token, such as a file's last newline, is no part of it."""
    token = token.strip()
    hide(token)
    if not (token.isascii() and token.isprintable()):
        raise NoVerdictError(f"the token of {source} holds a line break or another character that cannot be sent")
    header = f"{scheme} {token}"
    hide(header)
    return header


def check_url(url: str, what: str) -> None:
    if login := re.search(r"//([^/:]*):(.*)@", url, re.DOTALL):
        hide(login[2])
        _hide_login(unquote(login[1]), unquote(login[2]))
    try:
        urllib3.util.parse_url(url)
        _ = urlsplit(url).port
    except ValueError:
        raise NoVerdictError(
            f"{what} is not a valid URL; if the URL holds a password, percent-encode the password"
        ) from None
