"""One file from a site, or an error that names its address."""

import contextlib
import io
import logging
import sys
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any

import pooch
import requests
import urllib3

from kubectl_sched.sandbox.fetch.errors import NotPublishedError, UnavailableError
from kubectl_sched.sandbox.fetch.mirror import Site
from kubectl_sched.text import printable

_SECONDS_TO_CONNECT, _SECONDS_OF_SILENCE = 5, 30
_LONGEST_TEXT = 1 << 16
_CHUNK_SIZE = 1 << 18


def tell(progress: str) -> None:
    print(printable(progress), file=sys.stderr, flush=True)


def read_text(site: Site, path: str) -> str:
    url = f"{site.url}/{path}"

    class ShortFile(io.BytesIO):
        def write(self, data: Any) -> int:
            if self.tell() + len(data) > _LONGEST_TEXT:
                raise UnavailableError(f"{url} is far too long to be a version or a checksum")
            return super().write(data)

    with _explaining(url):
        _downloader(site)(url, file := ShortFile(), None)
    return file.getvalue().decode(errors="replace")


def download(site: Site, path: str, sha256: str, target: Path) -> None:
    """The target appears only if its checksum is right."""
    url = f"{site.url}/{path}"
    tell(f"Fetching {url}")
    pooch.get_logger().setLevel(logging.WARNING)

    def transfer(*arguments: object) -> None:
        with _explaining(url):
            _downloader(site)(*arguments)

    try:
        pooch.retrieve(url, f"sha256:{sha256}", target.name, target.parent, downloader=transfer)
    except ValueError:
        raise UnavailableError(f"{url} does not match its published checksum, so it was discarded") from None


def _downloader(site: Site) -> Any:
    timeout = (_SECONDS_TO_CONNECT, _SECONDS_OF_SILENCE)
    return pooch.HTTPDownloader(chunk_size=_CHUNK_SIZE, timeout=timeout, auth=site.login)


@contextlib.contextmanager
def _explaining(url: str) -> Iterator[None]:
    """In our own words: the library's may hold a proxy's password, a signed address or the server's text."""
    try:
        yield
    except requests.HTTPError as error:
        status = error.response.status_code if error.response is not None else 0
        if status == HTTPStatus.NOT_FOUND:
            raise NotPublishedError(f"{url} does not exist") from None
        raise UnavailableError(f"{url} answered with HTTP status {status}") from None
    except requests.exceptions.SSLError:
        raise UnavailableError(f"{url} failed TLS (name a private CA's file in REQUESTS_CA_BUNDLE)") from None
    except requests.exceptions.ChunkedEncodingError:
        raise UnavailableError(f"the transfer of {url} was cut short") from None
    except (requests.ConnectionError, requests.Timeout):
        raise UnavailableError(f"{url} cannot be reached, or stopped answering") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise UnavailableError(f"{url} cannot be read ({type(error).__name__})") from None
