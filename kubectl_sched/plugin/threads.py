"""Runs scenarios side by side in one process, where starting workers would cost more than it saves."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from kubectl_sched.plugin.items import ResultItem, ScenarioItem


class InThreads:
    """pytest is not thread-safe, so a thread only finds a result, and the main one reports it."""

    def __init__(self, jobs: int, on_start: Callable[[str], None]) -> None:
        self._jobs, self._on_start = jobs, on_start

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        scenarios = [item for item in session.items if isinstance(item, ScenarioItem)]
        checks = [item for item in session.items if not isinstance(item, ScenarioItem)]

        def settled(item: ResultItem) -> ResultItem:
            self._on_start(item.result_id)
            item.settle()
            return item

        pool = ThreadPoolExecutor(self._jobs)
        try:
            for done in as_completed([pool.submit(settled, item) for item in scenarios]):
                session.config.hook.pytest_runtest_protocol(item=done.result(), nextitem=None)
        finally:
            pool.shutdown(cancel_futures=True)  # After a fault, nothing starts whose result would be lost.
        for item in checks:
            session.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        return True
