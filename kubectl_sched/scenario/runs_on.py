"""Works out from a scenario's steps what kind of nodes it may safely run on."""

from collections.abc import Iterator
from dataclasses import dataclass

from kubectl_sched.rules.objects import Json, condition, entries, mapping, pod_templates
from kubectl_sched.rules.pods import host_ports
from kubectl_sched.scenario.footprint import excess_of
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.step import NodeStep
from kubectl_sched.scenario.reach import reach_of_objects, reach_of_pod

_MOST_UNREADY = 3
_STORAGE_AND_DEVICES = ("PersistentVolume", "StorageClass", "ResourceSlice")


@dataclass(frozen=True)
class RunsOn:
    """Each field is the reason why, or empty."""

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


def nodes_made_unready(scenario: Scenario) -> list[str]:
    changes = [step.node for step in scenario.file.steps if step.node]
    return scenario.aliases([name for change in changes if _makes_unready(change) for name in change.name])


def _makes_unready(change: NodeStep) -> bool:
    patched = condition({"status": change.status}, "Ready").get("status")
    return any(status not in (None, "True") for status in (change.ready, change.conditions.get("Ready"), patched))


def _sandbox_reasons(scenario: Scenario) -> Iterator[str]:
    if scenario.file.exclusive:
        yield "it must run alone"
    if scenario.file.requires.sandbox:
        yield "it says so under 'requires'"
    if len(nodes_made_unready(scenario)) > _MOST_UNREADY:
        yield f"it makes more than {_MOST_UNREADY} nodes unready, which can halt an autoscaler"
    if any(step.deschedule for step in scenario.file.steps):
        yield "it runs a descheduler over the whole cluster"
    if excess := excess_of(scenario):
        yield excess
    yield from reach_of_objects(scenario)
    for spec in pod_specs(scenario):
        yield from reach_of_pod(spec)


def _simulation_reasons(scenario: Scenario) -> Iterator[str]:
    if scenario.file.requires.scoring:
        yield "it depends on scoring"
    for group in scenario.file.nodes.values():
        if group.capacity:
            yield "it declares capacity"
        if group.device_plugin or group.later:
            yield "it changes what a node advertises" if group.device_plugin else "it adds a node"
    drains = set()
    for step in scenario.file.steps:
        if step.node:
            yield "it changes a node"
        if step.pod:
            yield "it directs the kubelet"
        if step.drain:
            drains.add(step.drain.outcome)
        if (expect := step.expect) and expect.pods and drains:
            placement = expect.nodes or expect.placed or expect.spread or expect.node_match or expect.pending
            if placement:
                yield "it asserts placement after a drain"
    on_paper = any(manifest["kind"] in _STORAGE_AND_DEVICES for manifest in scenario.created)
    if on_paper and not scenario.file.requires.kubelet:
        yield "its volumes or devices exist only on paper"
    for spec in pod_specs(scenario):
        if sets_priority(spec) and not scenario.file.requires.disposable_nodes:
            yield "it sets a priority"
        if spec.get("nodeName"):
            yield "it bypasses the scheduler"
        if spec.get("runtimeClassName") and any(each["kind"] == "RuntimeClass" for each in scenario.created):
            yield "its RuntimeClass exists only on paper"
