"""The programs as conda-forge builds them."""

import asyncio
import sys
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import rattler

from kubectl_sched.sandbox.fetch.download import tell
from kubectl_sched.sandbox.fetch.errors import NotPublishedError, UnavailableError
from kubectl_sched.sandbox.fetch.platforms import Platform
from kubectl_sched.sandbox.programs import ETCD, KUBERNETES_PROGRAMS
from kubectl_sched.text import one_line

CHANNEL = "conda-forge"

_SERVER = "kubernetes-server"
_ETCD_RANGE = "etcd >=3.4,<3.7"
_SECONDS_TO_LIST, _SECONDS_TO_INSTALL = 15, 1800


class CondaForge:
    def __init__(self, platform: Platform) -> None:
        self._subdir = platform.conda_subdir
        self._records: list[Any] | None = None  # oldest first

    def has_etcd(self) -> bool:
        return bool(self._builds_of(ETCD))

    def server_of(self, version: str) -> Any:
        servers = self._builds_of(_SERVER)
        if wanted := [each for each in servers if f"{each.version}.".startswith(f"{version}.")]:
            return wanted[-1]
        newest = f" (its newest is {servers[-1].version})" if servers else ""
        raise NotPublishedError(f"conda-forge has no Kubernetes {version} for {self._subdir}{newest}")

    def install(self, server: Any, folder: Path, *, with_etcd: bool) -> None:
        """rattler holds each package to the checksum in the channel's index."""
        records = [server, self._builds_of(ETCD)[-1]] if with_etcd else [server]
        names = " and ".join(f"{each.name.normalized} {each.version}" for each in records)
        tell(f"Fetching {names} from conda-forge")
        prefix, packages = folder / "prefix", folder / "packages"
        _finish(
            lambda: rattler.install(
                records, prefix, packages, platform=rattler.Subdir(self._subdir), show_progress=sys.stderr.isatty()
            ),
            _SECONDS_TO_INSTALL,
        )
        for name in (*KUBERNETES_PROGRAMS, ETCD) if with_etcd else KUBERNETES_PROGRAMS:
            if not (program := prefix / "bin" / name).is_file():
                raise UnavailableError(f"conda-forge's build of Kubernetes {server.version} lacks {name}")
            program.rename(folder / name)

    def _builds_of(self, package: str) -> list[Any]:
        if self._records is None:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as index:
                gateway, specs = rattler.Gateway(cache_dir=Path(index)), [_SERVER, _ETCD_RANGE]
                found = _finish(
                    lambda: gateway.query([CHANNEL], [rattler.Subdir(self._subdir)], specs, recursive=False),
                    _SECONDS_TO_LIST,
                )
            records = (record for each in found for record in each)
            self._records = sorted(records, key=lambda record: (record.version, record.build_number))
        return [each for each in self._records if each.name.normalized == package]


def _finish(work: Callable[[], Awaitable[Any]], seconds: float) -> Any:
    try:
        return asyncio.run(asyncio.wait_for(work(), seconds))
    except TimeoutError:
        raise UnavailableError(f"conda-forge did not answer within {seconds}s") from None
    except Exception as error:  # rattler has no common base class for its errors.
        raise UnavailableError(f"conda-forge failed: {one_line(str(error), 200)}") from None
