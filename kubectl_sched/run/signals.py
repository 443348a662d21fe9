"""Stopping without debris: a signal only raises a flag that every wait in every process checks."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from kubectl_sched.outcomes import Interrupted
from kubectl_sched.run.context import request_stop

SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


@contextlib.contextmanager
def stopping_on_signals(folder: Path, *, at_once: bool = False) -> Iterator[None]:
    """at_once is for work that creates nothing on a cluster, and so may be dropped anywhere."""

    def handle(number: int, frame: object) -> None:
        request_stop(folder, number)
        if at_once:
            raise Interrupted

    # Under nohup, a hang-up is meant to be ignored.
    wanted = [each for each in SIGNALS if each != signal.SIGHUP or signal.getsignal(each) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, handle) for number in wanted}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def hold_signals() -> None:
    """Workers inherit this, so a signal to the group cannot kill one before it has its handlers."""
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)


def release_signals() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNALS)


def end_with_parent() -> None:
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
