"""How many pods a scenario asks for, and what they request in all."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from kubectl_sched.rules.objects import Json, dig, mapping, namespace_of, pod_templates, reference_to
from kubectl_sched.rules.pods import Amounts, requests_of, total
from kubectl_sched.rules.quantities import format_quantity
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.text import counted

MOST_PODS = 1000  # for one scenario, outside a sandbox


@dataclass(frozen=True)
class Footprint:
    requests: Amounts  # "pods" among them

    @classmethod
    def of_all(cls, parts: Iterable["Footprint"]) -> "Footprint":
        return cls(total(part.requests for part in parts))

    @property
    def pods(self) -> int:
        return int(self.requests.get("pods", 0))

    def __str__(self) -> str:
        requested = [
            f"{format_quantity(resource, amount)} {resource}"
            for resource, amount in sorted(self.requests.items())
            if amount and resource != "pods"
        ]
        return f"{counted(self.pods, 'pod')}, requesting {', '.join(requested) or 'no resources'}"


def footprint_of(scenario: Scenario) -> Footprint:
    """Each workload at its largest, as if all existed at once. A rollout's surge is left out."""
    largest: dict[tuple[str, str], Amounts] = {}
    for manifest in scenario.written:
        peak = largest.setdefault((reference_to(manifest), namespace_of(manifest)), {})
        count = _pods_at_once(manifest, scenario)
        for resource, amount in total(requests_of(each["spec"]) for each in pod_templates(manifest)).items():
            peak[resource] = max(amount * count, peak.get(resource, amount * count))
    return Footprint(total(largest.values()))


def excess_of(scenario: Scenario) -> str:
    """Why the scenario is too large for someone's cluster; empty if it is not."""
    if (pods := footprint_of(scenario).pods) <= MOST_PODS:
        return ""
    sizes = [
        (_pods_at_once(manifest, scenario), reference_to(manifest), index)
        for index, step in enumerate(scenario.steps)
        for manifest in step.manifests
        if not step.rejected and any(pod_templates(manifest))
    ]
    _, largest, index = max(sizes)
    return (
        f"asks for {pods:,} pods, and the limit on a cluster is {MOST_PODS:,}; "
        f"the largest workload is {largest}, at {scenario.place_of(index)}"
    )


def likely_seconds(scenario: Scenario) -> float:
    seconds = 0.02 * len(scenario.nodes) + 5.0 * bool(scenario.file.requires.admission)
    for step in scenario.steps:
        sizes = [dig(each, "spec", "replicas") for each in step.manifests]
        seconds += 0.1 + 0.02 * sum(size for size in sizes if isinstance(size, int))
        seconds += step.effects.seconds
    return seconds


def _pods_at_once(manifest: Json, scenario: Scenario) -> int:
    spec = mapping(manifest, "spec")
    match manifest["kind"]:
        case "DaemonSet":
            return max(1, len(scenario.nodes))
        case "Job" | "CronJob":
            job = mapping(spec, "jobTemplate", "spec") or spec
            parallelism = _count(job.get("parallelism"), 1)
            return min(parallelism, _count(job.get("completions"), parallelism))
    return _count(spec.get("replicas"), 1)


def _count(written: object, default: int) -> int:
    """The API server refuses what is not a number, so that makes no pod."""
    if isinstance(written, int) or (isinstance(written, float) and math.isfinite(written)):
        return max(0, int(written))
    return default
