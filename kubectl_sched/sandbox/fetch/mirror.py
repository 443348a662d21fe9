"""The setting that names a mirror of the makers' releases."""

import os
from dataclasses import dataclass, field
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from kubectl_sched.errors import InputError
from kubectl_sched.masking import hide

MIRROR_SETTING = "KUBECTL_SCHED_MIRROR"


@dataclass(frozen=True)
class Site:
    url: str  # with no credentials, so that it can be printed
    login: tuple[bytes, bytes] | None = field(default=None, repr=False)


def configured_mirror() -> Site | None:
    if not (text := os.environ.get(MIRROR_SETTING, "").strip()):
        return None
    try:
        return _site_at(text)
    except ValueError:
        # The value is not repeated: where it cannot be parsed, nothing says which part is a password.
        raise InputError(
            f"{MIRROR_SETTING} must be an http or https address with no query, such as https://mirror.example/k8s;"
            " in a user name or a password, write / ? # and spaces as %2F %3F %23 and %20"
        ) from None


def _site_at(text: str) -> Site:
    parts = urlsplit(text)
    has_server = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    if not has_server or not text.isprintable() or set(text) & set(" ?#\\") or "@" in parts.path:
        raise ValueError
    url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    if parts.username is None:
        return Site(url)
    secret = parts.password or parts.username  # A token often stands alone.
    hide(secret, unquote(secret))
    return Site(url, (unquote_to_bytes(parts.username), unquote_to_bytes(parts.password or "")))
