"""Tries each source of a control plane in turn."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from kubectl_sched.sandbox.fetch.conda_forge import CondaForge
from kubectl_sched.sandbox.fetch.errors import NotPublishedError, UnavailableError
from kubectl_sched.sandbox.fetch.mirror import MIRROR_SETTING, configured_mirror
from kubectl_sched.sandbox.fetch.platforms import Platform
from kubectl_sched.sandbox.fetch.releases import Releases
from kubectl_sched.sandbox.programs import PROGRAMS

_Source = Callable[[str, Path], None]


class Fetcher:
    """A source that failed is not asked again, so looking for another version costs no second timeout."""

    def __init__(self, platform: Platform) -> None:
        self._platform, self._mirror = platform, configured_mirror()
        self._conda_forge, self._releases = CondaForge(platform), Releases(platform, self._mirror)
        self._failures: dict[_Source, UnavailableError] = {}

    def fetch(self, version: str, scratch: Path) -> Path:
        """Returns a folder within the scratch folder that holds the four programs and nothing else."""
        failures = []
        for source in self._sources():
            try:
                return self._fetch_from(source, version, scratch)
            except UnavailableError as failure:
                failures.append(failure)
        causes, last = "; ".join(map(str, failures)), failures[-1]
        raise type(last)(f"Kubernetes {version} could not be fetched: {causes}\n{self._advice(last)}")

    def _sources(self) -> list[_Source]:
        if self._platform.os != "linux":  # Kubernetes publishes its servers for nothing else.
            return [self._from_conda_forge]
        return [self._releases.fetch] if self._mirror else [self._from_conda_forge, self._releases.fetch]

    def _fetch_from(self, source: _Source, version: str, scratch: Path) -> Path:
        if source in self._failures:
            raise self._failures[source]
        attempt = Path(tempfile.mkdtemp(dir=scratch))
        try:
            source(version, attempt)
        except UnavailableError as failure:
            if not isinstance(failure, NotPublishedError):
                self._failures[source] = failure
            raise
        (whole := scratch / "whole").mkdir()
        for name in PROGRAMS:
            (attempt / name).rename(whole / name).chmod(0o755)
        return whole

    def _from_conda_forge(self, version: str, folder: Path) -> None:
        server = self._conda_forge.server_of(version)
        if not (with_etcd := not self._mirror and self._conda_forge.has_etcd()):
            self._releases.fetch_etcd(folder)
        self._conda_forge.install(server, folder, with_etcd=with_etcd)

    def _advice(self, failure: UnavailableError) -> str:
        is_lacking = isinstance(failure, NotPublishedError)
        if is_lacking and self._platform.os != "linux":
            step = "Kubernetes publishes its servers only for Linux. Choose another --kubernetes-version, or use Linux"
        elif self._mirror:
            step = f"Check that file on the mirror that {MIRROR_SETTING} names, and try again"
        elif is_lacking:
            step = "Choose another --kubernetes-version"
        else:
            step = f"Try again, or name a mirror in {MIRROR_SETTING}"
        return f"{step}. To use programs that you already have, add --binaries DIR."
