"""What the bundle takes from conda-forge."""

import asyncio
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import rattler
from rattler.package_streaming import download_and_extract

from ci.bundle.errors import BundleError

_CHANNELS = ["conda-forge"]
# conda writes the prefix into programs, and OpenSSL would read its settings from there. Only root can create this one.
_WRITTEN_PREFIX = "/opt/kubectl-sched/runtime"


class Package(NamedTuple):
    name: str
    files: list[str]  # within the prefix
    licenses: Path


class CondaForge:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._gateway = rattler.Gateway(cache_dir=cache / "index")

    def install(self, spec: str, prefix: Path) -> list[Package]:
        asyncio.run(self._install(spec, prefix))
        records = [json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json"))]
        return [
            Package(f"{each['name']}-{each['version']}", each["files"], _licenses_in(each["extracted_package_dir"]))
            for each in records
        ]

    async def _install(self, spec: str, prefix: Path) -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(_CHANNELS, [spec], gateway=self._gateway, virtual_packages=machine)
        await rattler.install(
            records,
            prefix,
            cache_dir=self._cache / "packages",
            show_progress=False,
            alternative_target_prefix=_WRITTEN_PREFIX,
        )

    def licenses_of(self, spec: str) -> Path:
        """Those of the newest package that matches. linux-64 has the most packages, and licences do not differ."""
        return asyncio.run(self._licenses_of(spec))

    async def _licenses_of(self, spec: str) -> Path:
        found = await self._gateway.query(_CHANNELS, ["linux-64", "noarch"], [spec], recursive=False)
        if not (records := [record for each in found for record in each]):
            raise BundleError(f"no licence was found for {spec}, and conda-forge has no such package to take one from")
        newest = max(records, key=lambda record: (record.version, record.build_number))
        folder = Path(tempfile.mkdtemp(dir=self._cache))
        await download_and_extract(rattler.Client(), newest.url, folder, newest.sha256)
        return _licenses_in(folder)


def _licenses_in(extracted: str | Path) -> Path:
    return Path(extracted, "info", "licenses")
