"""The programs as the makers of Kubernetes and etcd publish them. A mirror has the same paths under one address."""

import re
import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path

from kubectl_sched.sandbox.fetch.download import download, read_text
from kubectl_sched.sandbox.fetch.errors import NotPublishedError, UnavailableError
from kubectl_sched.sandbox.fetch.mirror import Site
from kubectl_sched.sandbox.fetch.platforms import Platform
from kubectl_sched.sandbox.programs import ETCD, KUBERNETES_PROGRAMS

KUBERNETES_SITE = Site("https://dl.k8s.io")
ETCD_SITE = Site("https://github.com")
ETCD_VERSION = "3.6.17"

_SHA256 = "([0-9a-fA-F]{64})"


class Releases:
    def __init__(self, platform: Platform, mirror: Site | None) -> None:
        self._platform = platform
        self._kubernetes, self._etcd = mirror or KUBERNETES_SITE, mirror or ETCD_SITE

    def fetch(self, version: str, folder: Path) -> None:
        """Nothing large is downloaded before every checksum has been found."""
        start = f"release/v{self._patch_of(version)}/bin/{self._platform.os}/{self._platform.arch}"
        checksums = {
            name: _checksum(self._kubernetes, f"{start}/{name}.sha256", rf"\A\s*{_SHA256}(?!\S)")
            for name in KUBERNETES_PROGRAMS
        }
        self.fetch_etcd(folder)
        for name, sha256 in checksums.items():
            download(self._kubernetes, f"{start}/{name}", sha256, folder / name)

    def fetch_etcd(self, folder: Path) -> None:
        start, name = f"etcd-io/etcd/releases/download/v{ETCD_VERSION}", f"etcd-v{ETCD_VERSION}-{self._platform}"
        archive = folder / f"{name}.{'zip' if self._platform.os == 'darwin' else 'tar.gz'}"
        try:
            line = rf"(?m)^{_SHA256} +\*?(?:\./)?{re.escape(archive.name)}\r?$"
            download(self._etcd, f"{start}/{archive.name}", _checksum(self._etcd, f"{start}/SHA256SUMS", line), archive)
        except NotPublishedError as error:
            raise UnavailableError(str(error)) from None  # Every version of Kubernetes needs this same file.
        try:
            _extract(archive, f"{name}/{ETCD}", folder / ETCD)
        except (KeyError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error):
            address = f"{self._etcd.url}/{start}/{archive.name}"
            raise UnavailableError(f"{address} is not an archive that holds the file {name}/{ETCD}") from None

    def _patch_of(self, version: str) -> str:
        if version.count(".") == 2:
            return version
        path = f"release/stable-{version}.txt"
        if found := re.fullmatch(rf"v({re.escape(version)}\.[0-9]{{1,3}})", read_text(self._kubernetes, path).strip()):
            return found[1]
        raise UnavailableError(f"{self._kubernetes.url}/{path} does not name a release such as v{version}.0")


def _checksum(site: Site, path: str, pattern: str) -> str:
    if found := re.search(pattern, read_text(site, path)):
        return found[1]
    raise UnavailableError(f"{site.url}/{path} does not hold the SHA-256 checksum that is needed")


def _extract(archive: Path, member: str, target: Path) -> None:
    """Only the member's bytes are taken, so the archive decides no path, link or mode."""
    with target.open("wb") as program:
        if archive.suffix == ".zip":
            with zipfile.ZipFile(archive) as zipped, zipped.open(member) as content:
                shutil.copyfileobj(content, program)
        else:
            with tarfile.open(archive) as packed:
                if not (entry := packed.getmember(member)).isfile() or not (file := packed.extractfile(entry)):
                    raise KeyError(member)
                shutil.copyfileobj(file, program)
