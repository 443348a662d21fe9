"""Says in one line what an unexpected exception means: a machine that lacks something, or a bug."""

import errno
import os
import traceback
from pathlib import Path

from kubectl_sched.errors import NoVerdictError, UserFacingError
from kubectl_sched.text import one_line

OUT_OF_MEMORY = "this machine has too little memory; free some, or raise the limit (ulimit -v)"
NO_THREADS = "no thread or process can be started; lower --jobs, or raise the limit (ulimit -u or -v)"

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def no_room(why: str) -> str:
    folder = os.environ.get("TMPDIR") or "/tmp"
    return f"temporary files cannot be written in {folder} ({why}); free some room, or set TMPDIR"


def machine_fault(error: BaseException) -> str:
    """What the machine lacks, or nothing if the error is not about that."""
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return OUT_OF_MEMORY
    if isinstance(error, ImportError) and "failed to map segment" in str(error):
        return OUT_OF_MEMORY
    if isinstance(error, BlockingIOError) or (isinstance(error, RuntimeError) and "start new thread" in str(error)):
        return NO_THREADS
    if not isinstance(error, OSError):
        return ""
    # Reports, the cache and standard output say for themselves when they cannot be written.
    if error.errno in _NO_ROOM:
        return no_room(str(error.strerror))
    if "No usable temporary directory" in str(error):
        return no_room("no folder takes a file")
    if error.errno in (errno.EMFILE, errno.ENFILE):
        return "too many files are open; lower --jobs, or raise the limit (ulimit -n)"
    return "" if _has_current_folder() else "the current folder no longer exists; change to one that does"


def cause_of(error: BaseException) -> str:
    if isinstance(error, UserFacingError):
        return str(error)
    if fault := machine_fault(error):
        return fault
    if isinstance(error, OSError) and error.filename:
        return one_line(f"{error.filename}: {error.strerror}", 500)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith(str(Path(__file__).parent))]
    place = f" at {Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
    return f"unexpected {type(error).__name__}{place}: {one_line(str(error))}. This is a bug in kubectl-sched."


def exit_code_of(error: BaseException) -> int:
    """Never 1, which says that the cluster is wrong."""
    return error.exit_code if isinstance(error, UserFacingError) else NoVerdictError.exit_code


def _has_current_folder() -> bool:
    try:
        Path.cwd()
    except FileNotFoundError:
        return False
    return True
