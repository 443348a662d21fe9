"""The order and the number of workers that finish a run soonest."""

import os
from itertools import zip_longest

from kubectl_sched.scenario.footprint import likely_seconds
from kubectl_sched.scenario.format.file import Scenario

_WORKERS_PER_CORE = 3  # a scenario spends most of its time waiting
_MOST_JOBS = 12
_MOST_FOR_THREADS = 40  # scenarios; starting a worker costs the runner as much CPU as running ten
_CORES_FOR_THREADS = 2  # the control plane needs four times the runner's CPU, so one process keeps these busy


def _cores() -> int:
    """Python 3.13's process_cpu_count, with its override for a container that may use fewer than it sees."""
    if (stated := os.environ.get("PYTHON_CPU_COUNT", "")).isdecimal():
        return int(stated)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 2


def needs_workers(scenarios: int) -> bool:
    return scenarios > _MOST_FOR_THREADS and _cores() > _CORES_FOR_THREADS


def default_jobs(scenarios: int) -> int:
    return min(_WORKERS_PER_CORE * _cores(), _MOST_JOBS) if needs_workers(scenarios) else _MOST_JOBS


def in_running_order(scenarios: list[Scenario], workers: int) -> list[Scenario]:
    """Longest first, and those that must be alone last."""
    shared = sorted((each for each in scenarios if not each.file.exclusive), key=likely_seconds, reverse=True)
    # xdist first deals two in a row to each worker, so each of the longest is paired with a short one.
    longest, rest = shared[:workers], shared[workers:]
    split = max(0, len(rest) - workers)
    pairs = [each for pair in zip_longest(longest, rest[split:]) for each in pair if each]
    return pairs + rest[:split] + [each for each in scenarios if each.file.exclusive]
