"""Stopping without debris: a signal only raises a flag that every wait in every process checks."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from kubectl_sched.outcomes import Interrupted
from kubectl_sched.run.context import request_stop

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextlib.contextmanager
def handling_signals(handle: Callable[[int, object], None]) -> Iterator[dict[int, Any]]:
    """Yields the handlers that were there before."""
    # Under nohup, a hang-up is meant to be ignored.
    wanted = [each for each in _SIGNALS if each != signal.SIGHUP or signal.getsignal(each) != signal.SIG_IGN]
    earlier: dict[int, Any] = {number: signal.signal(number, handle) for number in wanted}
    try:
        yield earlier
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def stopping_on_signals(folder: Path, *, at_once: bool = False) -> contextlib.AbstractContextManager[object]:
    """at_once is for work that creates nothing on a cluster, and so may be dropped anywhere."""

    def handle(number: int, frame: object) -> None:
        request_stop(folder, number)
        if at_once:
            raise Interrupted

    return handling_signals(handle)


def end_with_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
