"""Finds the control plane's programs: in a folder that the user gave, in this installation, or in the cache."""

import contextlib
import fcntl
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

import platformdirs

from kubectl_sched.errors import InputError, NoVerdictError
from kubectl_sched.sandbox.fetch.errors import NotPublishedError, UnavailableError
from kubectl_sched.sandbox.fetch.mirror import configured_mirror
from kubectl_sched.sandbox.fetch.platforms import Platform
from kubectl_sched.sandbox.programs import PROGRAMS as PROGRAMS
from kubectl_sched.sandbox.programs import has_programs, is_cut_short
from kubectl_sched.settings import SandboxSpec

if TYPE_CHECKING:
    from kubectl_sched.sandbox.fetch.fetcher import Fetcher


def cache_folder() -> Path:
    try:
        return Path(os.environ.get("KUBECTL_SCHED_CACHE") or platformdirs.user_cache_dir("kubectl-sched")).absolute()
    except RuntimeError:
        raise UnavailableError("there is no home folder to keep downloads in; set KUBECTL_SCHED_CACHE") from None


def bundled_folder(version: str, prefix: str | Path | None = None) -> Path:
    """Where an installation, by default this one, may bring its own control plane. Nothing is written there."""
    return Path(prefix or sys.prefix, "share", "kubectl-sched", f"kubernetes-{version}")


def checked_version(text: str) -> str:
    if not re.fullmatch(r"v?1\.[0-9]{1,3}(\.[0-9]{1,3})?", text):
        raise InputError(f"--kubernetes-version '{text[:40]}' is not a version; write it like 1.33 or 1.33.4")
    return text.removeprefix("v")


def check_binaries(folder: Path) -> None:
    if missing := [name for name in PROGRAMS if not (folder / name).is_file() or not os.access(folder / name, os.X_OK)]:
        raise InputError.at(
            folder, None, f"the folder given to --binaries lacks these executables: {', '.join(missing)}"
        )


def find_binaries(spec: SandboxSpec) -> Path:
    """The folder that holds the four programs."""
    try:
        return Path(spec.binaries) if spec.binaries else Store().folder_of(spec.version)
    except NotPublishedError as error:
        # A version that nobody has is the user's slip, but one that a mirror lacks may be the mirror's.
        raise (error if configured_mirror() else InputError(str(error))) from None


class Store:
    """Control planes by version. One that is neither bundled nor cached is fetched, once."""

    def __init__(self, platform: Platform | None = None) -> None:
        self._platform = platform or Platform.current()

    def folder_of(self, version: str) -> Path:
        if has_programs(bundled := bundled_folder(version)):
            return bundled
        folder = cache_folder() / f"kubernetes-{version}"
        try:
            if not has_programs(folder):
                folder.parent.mkdir(parents=True, exist_ok=True)
                with _holding(folder.parent / "fetch.lock"):
                    if not has_programs(folder):
                        self._fetch(version, folder)
        except OSError as error:
            raise UnavailableError(f"the cache {folder} cannot be written: {error}; set KUBECTL_SCHED_CACHE") from None
        _check_cached(folder)
        return folder

    def cached_patches_of(self, minor: str) -> list[str]:
        """Those that were asked for by their whole version, newest first."""
        with contextlib.suppress(OSError, UnavailableError):
            ends = [each.suffix[1:] for each in cache_folder().glob(f"kubernetes-{minor}.*") if has_programs(each)]
            return [f"{minor}.{patch}" for patch in sorted(filter(str.isdecimal, ends), key=int, reverse=True)]
        return []

    @cached_property
    def _fetcher(self) -> "Fetcher":
        from kubectl_sched.sandbox.fetch.fetcher import Fetcher

        return Fetcher(self._platform)

    def _fetch(self, version: str, folder: Path) -> None:
        for abandoned in folder.parent.glob("fetching-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix="fetching-", ignore_cleanup_errors=True) as scratch:
            whole = self._fetcher.fetch(version, Path(scratch))
            shutil.rmtree(folder, ignore_errors=True)
            whole.rename(folder)


@contextlib.contextmanager
def _holding(path: Path) -> Iterator[None]:
    """A lock whose holder removes its file, so whoever waited on that file starts again with a new one."""
    while True:
        with path.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _is_at(path, lock):
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return


def _is_at(path: Path, file: IO[str]) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(file.fileno()))
    except FileNotFoundError:
        return False


def _check_cached(folder: Path) -> None:
    for program in (folder / name for name in PROGRAMS):
        if not os.access(program, os.X_OK):
            raise NoVerdictError(
                f"{program} is not executable; delete {folder} to fetch it again,"
                " or set KUBECTL_SCHED_CACHE if programs may not run from that disk"
            )
        if is_cut_short(program):
            raise NoVerdictError(f"{program} is truncated; delete {folder} to fetch it again")
