"""Fetches the control plane's programs from conda-forge, once."""

import fcntl
import os
import re
import shutil
import struct
import sys
import tempfile
from pathlib import Path
from typing import Any

import platformdirs

from kubectl_sched.errors import InputError, NoVerdictError
from kubectl_sched.settings import SandboxSpec
from kubectl_sched.text import one_line

PROGRAMS = ("etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager")
_ETCD_RANGE = "etcd >=3.4,<3.7"
_ELF_64 = b"\x7fELF\x02\x01"  # little-endian
_HEAD_SIZE = 4096


def cache_folder() -> Path:
    return Path(os.environ.get("KUBECTL_SCHED_CACHE") or platformdirs.user_cache_dir("kubectl-sched"))


def bundled_folder(version: str, prefix: str | Path | None = None) -> Path:
    """Where an installation, by default this one, may bring its own control plane. Nothing is written there."""
    return Path(prefix or sys.prefix, "share", "kubectl-sched", f"kubernetes-{version}")


def checked_version(text: str) -> str:
    if not re.fullmatch(r"v?1\.\d{1,3}(\.\d{1,3})?", text):
        raise InputError(f"--kubernetes-version '{text[:40]}' is not a version; write it like 1.33 or 1.33.4")
    return text.removeprefix("v")


def check_binaries(folder: Path) -> None:
    if missing := [name for name in PROGRAMS if not (folder / name).is_file() or not os.access(folder / name, os.X_OK)]:
        raise InputError.at(
            folder, None, f"the folder given to --binaries lacks these executables: {', '.join(missing)}"
        )


def find_binaries(spec: SandboxSpec) -> Path:
    """The folder that holds the four programs."""
    if spec.binaries:
        return Path(spec.binaries)
    if _is_whole(bundled := bundled_folder(spec.version)):
        return bundled
    folder = cache_folder() / f"kubernetes-{spec.version}"
    try:
        if not _is_whole(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with (folder.parent / "fetch.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not _is_whole(folder):
                    _fetch(spec.version, folder)
    except OSError as error:
        raise NoVerdictError(f"the cache {folder} cannot be written: {error}; set KUBECTL_SCHED_CACHE") from None
    for program in (folder / name for name in PROGRAMS):
        if not os.access(program, os.X_OK):
            raise NoVerdictError(
                f"{program} is not executable; delete {folder} to fetch it again,"
                " or set KUBECTL_SCHED_CACHE if programs may not run from that disk"
            )
        if _is_cut_short(program):
            raise NoVerdictError(f"{program} is truncated; delete {folder} to fetch it again")
    return folder


def _is_cut_short(program: Path) -> bool:
    """An ELF file says where each of its segments ends. Cut short, it may start, and crash at any time after."""
    with program.open("rb") as file:
        head = file.read(_HEAD_SIZE)
    if len(head) < _HEAD_SIZE or not head.startswith(_ELF_64):
        return len(head) < _HEAD_SIZE
    table, entry_size, count = struct.unpack_from("<32xQ14xHH", head)
    entries = range(table, min(table + count * entry_size, _HEAD_SIZE - 40), entry_size or 1)
    return any(sum(struct.unpack_from("<8xQ16xQ", head, entry)) > program.stat().st_size for entry in entries)


def _is_whole(folder: Path) -> bool:
    return all((folder / name).is_file() for name in PROGRAMS)


def _fetch(version: str, folder: Path) -> None:
    import asyncio

    for abandoned in folder.parent.glob("fetching-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="fetching-") as scratch:
        try:
            asyncio.run(_install(version, Path(scratch)))
        except (InputError, NoVerdictError):
            raise
        except Exception as error:  # rattler has no common base class for its errors.
            raise NoVerdictError(
                f"Kubernetes {version} could not be fetched from conda-forge: {one_line(str(error))}\n"
                "To use programs that you already have, add --binaries DIR."
            ) from None
        whole = Path(scratch, "whole")
        whole.mkdir()
        for name in PROGRAMS:
            Path(scratch, "prefix", "bin", name).rename(whole / name)
        shutil.rmtree(folder, ignore_errors=True)
        whole.rename(folder)


async def _install(version: str, scratch: Path) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=scratch / "index")
    found = await gateway.query(
        ["conda-forge"], [rattler.Subdir.current()], ["kubernetes-server", _ETCD_RANGE], recursive=False
    )
    records: list[Any] = sorted(
        (record for each in found for record in each), key=lambda r: (r.version, r.build_number)
    )
    servers = [record for record in records if record.name.normalized == "kubernetes-server"]
    etcd = [record for record in records if record.name.normalized == "etcd"]
    if not servers or not etcd:
        raise NoVerdictError("conda-forge has no control plane for this platform; add --binaries DIR")
    if not (wanted := [record for record in servers if f"{record.version}.".startswith(f"{version}.")]):
        minors = list(dict.fromkeys(".".join(str(record.version).split(".")[:2]) for record in servers))
        raise InputError(
            f"conda-forge has no Kubernetes {version}; the newest versions there are {', '.join(minors[-5:])}. "
            "To use programs that you already have, add --binaries DIR."
        )
    print(f"Fetching Kubernetes {wanted[-1].version} and etcd {etcd[-1].version}, once", file=sys.stderr, flush=True)
    await rattler.install(
        [wanted[-1], etcd[-1]], scratch / "prefix", cache_dir=scratch / "packages", show_progress=sys.stderr.isatty()
    )
