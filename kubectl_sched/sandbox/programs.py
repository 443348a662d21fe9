"""The control plane's four programs, and whether a copy of one can run."""

import struct
from collections.abc import Iterator
from pathlib import Path

ETCD = "etcd"
KUBERNETES_PROGRAMS = ("kube-apiserver", "kube-scheduler", "kube-controller-manager")
PROGRAMS = (ETCD, *KUBERNETES_PROGRAMS)

_ELF_64, _MACH_O_64 = b"\x7fELF\x02\x01", b"\xcf\xfa\xed\xfe"  # both little-endian
_MACH_O_SEGMENT = 0x19
_HEAD_SIZE = 4096


def has_programs(folder: Path) -> bool:
    return all((folder / name).is_file() for name in PROGRAMS)


def is_cut_short(program: Path) -> bool:
    """A program says where each of its segments ends. Cut short, it may start, and crash at any time after."""
    with program.open("rb") as file:
        head = file.read(_HEAD_SIZE)
    return len(head) < _HEAD_SIZE or any(end > program.stat().st_size for end in _segment_ends(head))


def _segment_ends(head: bytes) -> Iterator[int]:
    if head.startswith(_ELF_64):
        table, entry_size, count = struct.unpack_from("<32xQ14xHH", head)
        for entry in range(table, min(table + count * entry_size, _HEAD_SIZE - 40), entry_size or 1):
            yield sum(struct.unpack_from("<8xQ16xQ", head, entry))
    elif head.startswith(_MACH_O_64):
        entry, (count,) = 32, struct.unpack_from("<16xI", head)
        for _ in range(min(count, _HEAD_SIZE)):
            if entry > _HEAD_SIZE - 56:
                return
            command, entry_size, offset, size = struct.unpack_from("<II32xQQ", head, entry)
            if command == _MACH_O_SEGMENT:
                yield offset + size
            entry += entry_size
