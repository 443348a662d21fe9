"""Runs read-only checks on a run's cluster, or on a dump."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kubectl_sched.checks.audit import run_check
from kubectl_sched.checks.cluster import Cluster
from kubectl_sched.checks.registry import Check
from kubectl_sched.checks.waivers import Waiver, load_waivers
from kubectl_sched.results import NOT_STARTED, Result
from kubectl_sched.run.context import RunContext, stop_signal
from kubectl_sched.settings import AuditScope
from kubectl_sched.state.dump import Dump
from kubectl_sched.state.live import LiveSource

if TYPE_CHECKING:
    from kubectl_sched.aws.account import Account


def waivers_of(scope: AuditScope) -> list[Waiver]:
    return load_waivers(Path(scope.waivers)) if scope.waivers else []


class Auditor:
    """One for each process, so that its checks share what was read."""

    def __init__(self, run: RunContext, dump: Dump | None = None) -> None:
        self._run, self._dump, self._scope = run, dump, run.settings.audit

    @cached_property
    def _cluster(self) -> Cluster:
        if self._dump:
            return Cluster(self._dump, self._scope)
        source = LiveSource(self._run.client, self._run.version, self._scope.namespace or "")
        return Cluster(source, self._scope, self._find_account)

    @cached_property
    def _waivers(self) -> list[Waiver]:
        return waivers_of(self._scope)

    def _find_account(self) -> "Account":
        from kubectl_sched.aws.account import find_account

        return find_account(self._run.client.target, self._scope)

    def result_of(self, check: Check) -> Result:
        if stop_signal(self._run.stop_folder):
            return replace(skipped(check, NOT_STARTED), circumstance="interrupted")
        if not self._run.among_tenants:
            return skipped(check, "this check reads a cluster's objects, and a sandbox has none; leave out --sandbox")
        return run_check(check, self._cluster, self._waivers, fail_on_warning=self._scope.fail_on_warning)


def skipped(check: Check, reason: str) -> Result:
    return Result(check.topic, check.name, check.claim, "skipped", summary=reason, detail=reason)
