"""However a command ends, it ends with a known exit code and no traceback."""

import gc
import sys
from collections.abc import Callable
from typing import NoReturn

from kubectl_sched.faults import cause_of, exit_code_of
from kubectl_sched.reports.streams import check_output, guard_streams
from kubectl_sched.reports.terminal import say
from kubectl_sched.run.threads import thread_crashes

_VERDICTS = (0, 1)


def run_to_the_end(command: Callable[[], object]) -> NoReturn:
    guard_streams()
    try:
        with thread_crashes() as crashes:
            code = _code_of(command)
        if code in _VERDICTS:
            check_output()
        if code == 1 and crashes:
            raise crashes[0]
    except Exception as error:
        say(f"error: {cause_of(error)}", to_stderr=True)
        code = exit_code_of(error)
    finally:
        gc.freeze()  # The interpreter would otherwise collect everything on its way out.
    sys.exit(code)


def _code_of(command: Callable[[], object]) -> int | str:
    try:
        command()
    except SystemExit as stop:
        return stop.code or 0
    return 0
