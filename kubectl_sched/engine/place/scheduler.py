"""Asks the real scheduler which nodes let a pod in, with probes that can never bind.

A probe has the pod's tolerations, selector and affinity, and asks for a resource that no node has. Taints and labels
are checked before resources, so the shortage in the scheduler's message counts exactly the nodes that let it in.
"""

import copy

from kubectl_sched.diagnosis.new_wording import may_be_worded_anew
from kubectl_sched.diagnosis.scheduler_message import has_unknown_wording, reasons_in
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.place.fleet import Candidate
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import ApiError
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.fence import fence
from kubectl_sched.observe.probes import NEVER_FREE, await_verdict, probe_manifest
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules.node_filter import NodeFilter
from kubectl_sched.rules.objects import HOSTNAME, Json, dig, entries, mapping
from kubectl_sched.rules.pods import scheduler_message, state_of
from kubectl_sched.rules.selectors import REQUIRED, required_terms
from kubectl_sched.rules.taints import UNSCHEDULABLE, format_taint, repelling, tolerating

_MOST_TERMS = 2000  # in one probe, which keeps it far below the API server's limit on an object
_MOST_PROBES = 100
# No pod has this label. It keeps a probe from binding even where the scheduler ignores the resource.
_UNMET = {REQUIRED: [{"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {marks.BARRIER: "never"}}}]}


class Unasked(Exception):
    """The scheduler's word cannot be had on this pod, for this reason."""


class Prober:
    def __init__(self, context: ScenarioContext, spec: Json) -> None:
        self._context, self._spec, self._sent = context, spec, 0

    def letting_in(self, expected: list[Candidate], others: list[Candidate]) -> set[Candidate]:
        """Two probes confirm what was expected. Where the scheduler disagrees, halving finds the nodes."""
        size = max(1, _MOST_TERMS // len(required_terms(self._spec) or [{}]))
        groups = [part[start : start + size] for part in (expected, others) for start in range(0, len(part), size)]
        found: set[Candidate] = set()
        while groups:
            self._sent += len(groups)
            if self._sent > _MOST_PROBES:
                raise NoVerdictError("the scheduler's answers do not follow from the nodes' taints and labels")
            probes, halves = list(map(self._send, groups)), []
            for group, probe in zip(groups, probes, strict=True):
                if (count := self._count(probe)) == len(group):
                    found.update(group)
                elif count:
                    halves += [group[: len(group) // 2], group[len(group) // 2 :]]
            groups = halves
        return found

    def _send(self, group: list[Candidate]) -> Json:
        spec = self._spec
        affinity = {"podAffinity": _UNMET}
        if required := dig(spec, "affinity", "nodeAffinity", REQUIRED):
            affinity["nodeAffinity"] = {REQUIRED: copy.deepcopy(required)}
        probe = probe_manifest(
            "place",
            {
                "containers": [{"name": "place", "resources": {"limits": {NEVER_FREE: 1}}}],
                "tolerations": entries(spec, "tolerations") + tolerating(_passing_taints(group)),
                "nodeSelector": mapping(spec, "nodeSelector"),
                "affinity": affinity,
            },
        )
        probe["metadata"]["namespace"] = self._context.namespace
        self._context.renderer.make_harmless(probe)
        fence(probe["spec"], (each.name for each in group))
        try:
            stored = self._context.client.create(probe).body
        except ApiError as error:
            if error.is_transient or error.status == 401:
                raise
            raise Unasked(f"the cluster refused a probe in the run's own namespace ({error.message})") from None
        if state_of(stored) == "gated" or not _lets_in_alike(stored["spec"], spec, group):
            self._context.client.delete(stored, force=True)
            raise Unasked("admission in the run's own namespace gates the probe, or changes where it may go")
        return stored

    def _count(self, probe: Json) -> int:
        try:
            message = scheduler_message(await_verdict(self._context, probe))
        except Failure as silence:
            raise NoVerdictError(f"the scheduler did not judge a probe: {silence.seen}") from None
        finally:
            self._context.client.delete(probe, force=True)
        reasons = reasons_in(message)
        if may_be_worded_anew(reasons, self._context.run.version):
            raise Failure("a known answer on a probe", message, in_other_words=True)
        if not message or has_unknown_wording(reasons):
            raise NoVerdictError(f"the scheduler's answer on a probe is not understood: {message or 'it was bound'}")
        short = max((reason.nodes or 0 for reason in reasons if reason.is_shortage), default=0)
        return short + sum(reason.nodes or 0 for reason in reasons if reason.cause == "pod-affinity")


def _passing_taints(group: list[Candidate]) -> list[Json]:
    """A cordon, a failure or a drain is no protection, so the probe tolerates those that are there now."""
    passing = [taint for each in group for taint in repelling(each.node) if taint not in each.taints]
    if any(dig(each.node, "spec", "unschedulable") for each in group):
        passing.append({"key": UNSCHEDULABLE, "effect": "NoSchedule"})
    return list({format_taint(taint): taint for taint in passing}.values())


def _lets_in_alike(probe: Json, pod: Json, group: list[Candidate]) -> bool:
    """The fence is left out of the comparison, since it has a term for each node."""
    terms = [{"matchExpressions": entries(term, "matchExpressions")} for term in required_terms(probe) or []]
    written = [entries(term, "matchExpressions") for term in required_terms(pod) or [{}]]
    if any(term["matchExpressions"] not in written for term in terms):
        return False
    stored, own = (NodeFilter(spec | {"affinity": {}}) for spec in (probe, pod))
    return all(stored.allows(each.node, each.taints) == own.allows(each.node, each.taints) for each in group)
