"""However a command ends, it ends with a known exit code and no traceback."""

import gc
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from kubectl_sched.faults import cause_of, exit_code_of
from kubectl_sched.reports.streams import check_output, guard_streams
from kubectl_sched.reports.terminal import say

_VERDICTS = (0, 1)


def run_to_the_end(command: Callable[[], object]) -> NoReturn:
    guard_streams()
    crashes: list[BaseException] = []
    earlier = threading.excepthook
    threading.excepthook = lambda crash: crashes.append(crash.exc_value or crash.exc_type())
    try:
        code = _code_of(command)
        if code in _VERDICTS:
            check_output()
        # A thread may have been the kubelet of simulated nodes, whose absence is no fault of the cluster's.
        if code == 1 and crashes:
            raise crashes[0]
    except Exception as error:
        say(f"error: {cause_of(error)}", to_stderr=True)
        code = exit_code_of(error)
    finally:
        threading.excepthook = earlier
        gc.freeze()  # The interpreter would otherwise collect everything on its way out.
    sys.exit(code)


def _code_of(command: Callable[[], object]) -> int | str:
    try:
        command()
    except SystemExit as stop:
        return stop.code or 0
    return 0
