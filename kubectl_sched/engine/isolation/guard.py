"""Keeps other people's pods off a run's simulated nodes, even those that tolerate every taint.

The scheduler honours a placed pod's anti-affinity for every newcomer. So one guard pod, which repels all pods but a
run's, covers all the nodes that share a label. It has a node to itself, with room for no pod, so none can preempt it.
"""

import time
from pathlib import Path

from kubectl_sched.documents import Document
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.isolation.tenants import has_karpenter
from kubectl_sched.engine.probing.pods import ask_scheduler, probe_pod
from kubectl_sched.engine.setup import set_up
from kubectl_sched.engine.teardown import tear_down
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import ApiError
from kubectl_sched.masking import masked
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.node_set import NodeSet, Origin
from kubectl_sched.observe.probes import probe_manifest
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules.selectors import REQUIRED
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import NodeGroup, Scenario, ScenarioFile

_REPELS_OTHERS = {
    "topologyKey": marks.GUARD,
    "namespaceSelector": {},
    "labelSelector": {"matchExpressions": [{"key": marks.RUN, "operator": "DoesNotExist"}]},
}
_GUARD = {
    "nodeName": "${node.guard-0}",
    "tolerations": [{"operator": "Exists"}],
    "affinity": {"podAntiAffinity": {REQUIRED: [_REPELS_OTHERS]}},
}


def is_guarded(run: RunContext) -> bool:
    """Places the guard if the run has none yet. It stays until the sweep at the end of the run."""
    if has_karpenter(run):
        return False
    asked_at, last_fault = time.time(), run.folder / "guard-fault"
    with run.lock("guard", alone=True):
        # Those who waited through a failed try share its error, or each in turn would wait as long again.
        if last_fault.exists() and last_fault.stat().st_mtime >= asked_at:
            raise NoVerdictError(last_fault.read_text())
        try:
            return bool(run.shared("guard", lambda: _place_guard(run)))
        except NoVerdictError as error:
            last_fault.write_text(masked(str(error)))
            raise


def _place_guard(run: RunContext) -> bool:
    """False if admission refuses it, as LimitPodHardAntiAffinityTopology does."""
    file = ScenarioFile.model_construct(claim="", nodes={"guard": NodeGroup(capacity={"pods": "0"})}, steps=[])
    scenario = Scenario(Path("guard"), file, Document("guard", {"steps": []}))
    context = ScenarioContext(run, scenario, NodeSet.to_simulate(scenario, Origin.VIRTUAL))
    is_placed = False
    try:
        context.open()
        set_up(context)
        is_placed = _create_guard(context)
    except Failure as failure:
        raise NoVerdictError(f"the guard of the simulated nodes was not placed: {failure}") from None
    finally:
        if not is_placed:
            tear_down(context, keep=False)
    return is_placed


def _create_guard(context: ScenarioContext) -> bool:
    try:
        context.client.create(probe_pod(context, "guard", _GUARD))
    except ApiError:
        return False
    # The scheduler reads pods in order, so its verdict on a later one shows that it knows the guard.
    ask_scheduler(context, probe_manifest("sentinel", {}))
    return True
