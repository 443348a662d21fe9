"""The metrics and the alerting rules, as promtool and a Pushgateway judge them."""

from pathlib import Path

import requests

from ci.pipeline_check.prometheus import promtool, pushgateway
from ci.pipeline_check.tally import Tally, run
from kubectl_sched.reports.metrics import metrics_of
from kubectl_sched.results import POOLS_TOPIC, PoolEvidence, Report, Result, ZoneEvidence, run_error

_NAMES = ('a"b', "a\\", "a\nb 1", "a\\nb 1", "\0", "\\x00", "\ud800", "größe \U0001f600", '"} 1\n# x', "", "a" * 999)


def _pool(name: str) -> Result:
    zone = ZoneEvidence(zone="a", nodes=1, usable=1, devices=1, free=1, podRan=True)
    pool = PoolEvidence(kind="", resource=name, zones=[zone], notChecked=[], podStart={"seconds": 1, "woken": False})
    return Result(POOLS_TOPIC, name, "", "passed", "real", evidence={"pool": pool})


def check_metrics(tally: Tally) -> None:
    cases = Path(__file__).with_name("alert_cases.yaml")
    tally.exited("promtool: each alert fires when it should", run(promtool(), "test", "rules", cases), 0)
    started = "2026-01-01T00:00:00+00:00"
    hostile = metrics_of(Report(started, results=list(map(_pool, _NAMES))))
    unstarted = metrics_of(Report(started, results=[run_error("start", "no cluster")]))
    for claim, text in {"hostile pool names": hostile, "a run that could not start": unstarted}.items():
        tally.exited(f"promtool: {claim}", run(promtool(), "check", "metrics", text=text), 0)
    # promtool lets a repeated series through, and a Pushgateway does not.
    with pushgateway() as gateway:
        reply = requests.put(f"{gateway.url}/metrics/job/hostile", hostile.encode(), timeout=10)
        tally.check(
            "Pushgateway: each of those pools is kept", len(gateway.values("pool_nodes")) == len(_NAMES), reply.text
        )
