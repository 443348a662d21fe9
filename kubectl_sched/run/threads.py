"""A thread may be the kubelet of simulated nodes. What fails after its crash is no fault of the cluster's."""

import contextlib
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def thread_crashes() -> Iterator[list[BaseException]]:
    crashes: list[BaseException] = []
    earlier = threading.excepthook
    threading.excepthook = lambda crash: crashes.append(crash.exc_value or crash.exc_type())
    try:
        yield crashes
    finally:
        threading.excepthook = earlier
