"""Whether the run that made a namespace is still going."""

import contextlib
import os
import socket
from datetime import UTC, datetime
from pathlib import Path

from kubectl_sched.nodes import marks
from kubectl_sched.rules.objects import Json, annotations_of

_SILENT_SECONDS = 120.0  # twelve missed heartbeats, which also allows for clocks that differ


def machine_identity() -> str:
    """Equal for two processes only if they can see each other's process IDs."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:
        return socket.gethostname()


def is_alive(namespace: Json) -> bool:
    annotations = annotations_of(namespace)
    pid, _, machine = annotations.get(marks.OWNER, "").partition(" ")
    if machine == machine_identity() and pid.isdecimal():
        return _process_exists(int(pid))
    try:
        silence = datetime.now(UTC) - datetime.fromisoformat(annotations.get(marks.HEARTBEAT, ""))
    except (ValueError, TypeError):
        return False
    return silence.total_seconds() < _SILENT_SECONDS


def _process_exists(pid: int) -> bool:
    with contextlib.suppress(OSError):
        # A killed process stays in the table until its parent asks after it.
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
