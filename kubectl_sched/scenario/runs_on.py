"""Works out from a scenario's steps what kind of nodes it may safely run on."""

from collections.abc import Iterator
from dataclasses import dataclass

from kubectl_sched.rules.objects import Json, entries, mapping, pod_templates
from kubectl_sched.rules.pods import host_ports
from kubectl_sched.scenario.footprint import excess_of
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.reach import reach_of_objects, reach_of_pod

_MOST_UNREADY = 3
_STORAGE_AND_DEVICES = ("PersistentVolume", "StorageClass", "ResourceSlice")


@dataclass(frozen=True)
class RunsOn:
    """Each field is the reason why, as a phrase that follows "the scenario", or is empty."""

    sandbox: str
    simulation: str

    @property
    def word(self) -> str:
        return "sandbox" if self.sandbox else "simulated" if self.simulation else "any"


def runs_on(scenario: Scenario) -> RunsOn:
    return RunsOn(next(_sandbox_reasons(scenario), ""), next(_simulation_reasons(scenario), ""))


def pod_specs(scenario: Scenario) -> list[Json]:
    """The spec of every pod that the scenario really creates."""
    return [mapping(template, "spec") for template in pod_templates(scenario.written)]


def sets_priority(spec: Json) -> bool:
    return bool(spec.get("priorityClassName") or spec.get("priority") or spec.get("preemptionPolicy"))


def uses_host_ports(scenario: Scenario) -> bool:
    return any(map(host_ports, pod_specs(scenario)))


def is_privileged(scenario: Scenario) -> bool:
    """Whether its pods ask for something that the restricted Pod Security level forbids."""
    return uses_host_ports(scenario) or any(
        any(spec.get(key) for key in ("hostNetwork", "hostPID", "hostIPC", "securityContext"))
        or any("hostPath" in volume for volume in entries(spec, "volumes"))
        for spec in pod_specs(scenario)
    )


def nodes_made_unready(scenario: Scenario) -> set[str]:
    return {alias for step in scenario.steps for alias in step.effects.unready_nodes}


def _sandbox_reasons(scenario: Scenario) -> Iterator[str]:
    if scenario.file.exclusive:
        yield "must run alone"
    if scenario.file.requires.sandbox:
        yield "says so under 'requires'"
    if len(nodes_made_unready(scenario)) > _MOST_UNREADY:
        yield f"makes more than {_MOST_UNREADY} nodes unready, which can halt an autoscaler"
    yield from (step.effects.sandbox for step in scenario.steps if step.effects.sandbox)
    if excess := excess_of(scenario):
        yield excess
    yield from reach_of_objects(scenario)
    for spec in pod_specs(scenario):
        yield from reach_of_pod(spec)


def _simulation_reasons(scenario: Scenario) -> Iterator[str]:
    requires = scenario.file.requires
    if requires.scoring:
        yield "depends on how the scheduler scores nodes"
    for group in scenario.file.nodes.values():
        if group.capacity:
            yield "asks for nodes of an exact size"
        if group.device_plugin:
            yield "changes what a node advertises"
        if group.later:
            yield "adds a node"
    yield from (step.effects.simulation for step in scenario.steps if step.effects.simulation)
    if not requires.kubelet and any(manifest["kind"] in _STORAGE_AND_DEVICES for manifest in scenario.created):
        yield "creates PersistentVolumes, StorageClasses or ResourceSlices that no real node has"
    for spec in pod_specs(scenario):
        if sets_priority(spec) and not requires.disposable_nodes:
            yield "sets a priority, with which its pods could preempt yours"
        if spec.get("nodeName"):
            yield "bypasses the scheduler with nodeName"
        if spec.get("runtimeClassName") and any(each["kind"] == "RuntimeClass" for each in scenario.created):
            yield "creates a RuntimeClass whose handler no real node has"
