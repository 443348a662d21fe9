"""Packs a folder as krew can unpack it, for any user on any machine."""

import tarfile
from collections.abc import Sequence
from pathlib import Path

from ci.bundle.errors import BundleError


def pack(folder: Path, archive: Path, private: Sequence[str]) -> None:
    """Refuses a folder in which any file holds one of the private texts."""
    paths = sorted(folder.rglob("*"))
    for path in filter(Path.is_file, paths):
        content = path.read_bytes()
        if leaked := [text for text in private if text.encode() in content]:
            raise BundleError(f"{path.relative_to(folder)} names {leaked[0]}, which is only on this machine")
    draft = archive.with_suffix(".draft")
    try:
        # krew refuses links, so each is stored as the file that it leads to.
        with tarfile.open(draft, "w:gz", compresslevel=6, dereference=True) as tar:
            for path in paths:
                tar.add(path, path.relative_to(folder), recursive=False, filter=_for_anyone)
        draft.replace(archive)
    finally:
        draft.unlink(missing_ok=True)


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    member.mtime = int(member.mtime)  # A fraction takes a header of its own.
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
