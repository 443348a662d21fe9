"""Kueue: a scenario's queues serve only its own namespaces, and share quota with no one."""

import re
from collections.abc import Iterator

from kubectl_sched.engine.add_ons.add_on import AddOn
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.verb import Rights
from kubectl_sched.nodes import marks
from kubectl_sched.observe.wait import Waiter
from kubectl_sched.outcomes import NotYet, Skip
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, branch, dig, entries, mapping, name_of, namespace_of
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario

_LOCAL_QUEUE = Kind("kueue.x-k8s.io/v1beta2", "LocalQueue", "localqueues")
_WORKLOAD = Kind(_LOCAL_QUEUE.api_version, "Workload", "workloads")
_UNSERVED = re.compile(r"([a-z0-9.-]+\.)?example\.com/.*")


class Kueue(AddOn):
    def check(self, run: RunContext, scenario: Scenario) -> None:
        super().check(run, scenario)
        if not run.among_tenants:
            return
        for controller in _served_checks(scenario):
            if controller.endswith("/multikueue"):
                raise Skip("runs only with --sandbox: MultiKueue would send its Jobs to other clusters")
            if not run.settings.allow_scale_up:
                raise Skip(
                    f"the scenario's admission check goes to {controller}, which may launch nodes; add --allow-scale-up"
                )

    def plan(self, run: RunContext, scenario: Scenario) -> Iterator[str]:
        for controller in _served_checks(scenario):
            yield f"{controller} may launch nodes for its Jobs, up to its ClusterQueue's quota"

    def rights(self, scenario: Scenario) -> Rights:
        yield _WORKLOAD, "list deletecollection"
        written = {each["kind"] for step in scenario.steps for each in step.manifests if _is_kueues(each)}
        for name in {_LOCAL_QUEUE.name} | written.intersection(self.confined_kinds):
            yield Kind(_LOCAL_QUEUE.api_version, name, f"{name.lower()}s"), "create get patch delete"

    def probe(self, context: ScenarioContext) -> None:
        self.require_status(context, _LOCAL_QUEUE, {"clusterQueue": f"none-{context.suffix}"})

    def confine(self, context: ScenarioContext, obj: Json) -> None:
        if not _is_kueues(obj):
            return
        spec = mapping(obj, "spec")
        # Even a name that the scenario never defines gets the suffix, so it cannot mean a tenant's object.
        for holder, key in _references(spec):
            if isinstance(names := holder.get(key), list):
                holder[key] = [f"{name}-{context.suffix}" for name in names]
            elif names:
                holder[key] = f"{names}-{context.suffix}"
        # Without a selector a ClusterQueue serves no namespace.
        if obj["kind"] == "ClusterQueue" and spec.get("namespaceSelector") is not None:
            branch(spec, "namespaceSelector", "matchLabels")[marks.SCENARIO] = context.suffix
        if labels := mapping(spec, "nodeLabels"):
            spec["nodeLabels"] = {context.node_set.key(key): value for key, value in labels.items()}

    def tear_down(self, context: ScenarioContext) -> None:
        """Finalizers keep a flavor until its queue has gone, and a queue until its Workloads have."""
        client = context.client
        shared = [each for each in context.attempted if _is_kueues(each) and not namespace_of(each)]
        if not shared or context.run.settings.keep_failed:
            return
        for obj in [each for each in context.attempted if each["kind"] == "Job"] + shared:
            client.delete(obj)
        for namespace in context.namespaces.values():
            client.delete_all(_WORKLOAD, namespace)

        def look() -> None:
            if any(client.find(client.kind_of(each), name_of(each)) for each in shared):
                raise NotYet("the queues and flavors to go", "some left")

        Waiter(context.run.settings.timeout, lambda: None).until(look)


def _is_kueues(obj: Json) -> bool:
    return str(obj["apiVersion"]).startswith(f"{_LOCAL_QUEUE.group}/")


def _references(spec: Json) -> Iterator[tuple[Json, str]]:
    """Where a queue names other objects, in v1beta1 and v1beta2."""
    yield from ((spec, key) for key in ("clusterQueue", "cohort", "cohortName", "admissionChecks"))
    for group in entries(spec, "resourceGroups"):
        yield from ((flavor, "name") for flavor in entries(group, "flavors"))
    for check in entries(spec, "admissionChecksStrategy", "admissionChecks"):
        yield from ((check, "name"), (check, "onFlavors"))


def _served_checks(scenario: Scenario) -> list[str]:
    checks = (each for each in scenario.created if each["kind"] == "AdmissionCheck")
    controllers = {str(dig(each, "spec", "controllerName")) for each in checks}
    return sorted(name for name in controllers if not _UNSERVED.fullmatch(name))


KUEUE = Kueue(
    name="kueue",
    title="Kueue",
    image="kueue",
    api=_LOCAL_QUEUE,
    confined_kinds=("ClusterQueue", "LocalQueue", "ResourceFlavor", "AdmissionCheck"),
)
