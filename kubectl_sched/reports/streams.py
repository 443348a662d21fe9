"""Standard streams that never raise, since a lost line must not stop a run before it has cleaned up."""

import io
import os
import select
import sys
from typing import Any, TextIO

from kubectl_sched.errors import NoVerdictError


class _Forgiving(io.FileIO):
    """Keeps the first fault, and drops all that comes after it."""

    fault: OSError | None = None

    def write(self, data: Any) -> int:
        while not self.fault:
            try:
                return os.write(self.fileno(), data)
            except BlockingIOError:
                select.select([], [self], [])
            except OSError as error:
                self.fault = error
        return len(data)


def guard_streams() -> None:
    # The next file to be opened would take a closed stream's number. Opened the wrong way, these still refuse.
    for number, mode in enumerate((os.O_WRONLY, os.O_RDONLY, os.O_RDONLY)):
        try:
            os.fstat(number)
        except OSError:
            os.set_inheritable(os.open(os.devnull, mode), True)
    if sys.stdout is sys.__stdout__:
        sys.stdout = _guarded(1, sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _guarded(2, sys.stderr)


def _guarded(number: int, stream: TextIO | None) -> TextIO:
    buffer = io.BufferedWriter(_Forgiving(number, "w", closefd=False))
    encoding = stream.encoding if stream else "utf-8"
    return io.TextIOWrapper(buffer, encoding, errors="backslashreplace", line_buffering=number == 2)


def check_output() -> None:
    """Raises if output was lost, unless it is only that its reader, such as head, went away."""
    sys.stdout.flush()
    fault = getattr(getattr(sys.stdout.buffer, "raw", None), "fault", None)
    if fault and not isinstance(fault, ConnectionError):
        raise NoVerdictError(f"standard output cannot be written: {fault.strerror}")
