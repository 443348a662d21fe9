"""The state in which a scenario ended, as data and as the text of a failure."""

import contextlib
import dataclasses

from kubectl_sched.diagnosis.explain_pod import explain_pod
from kubectl_sched.diagnosis.fit.node import PLUGINS, Fit
from kubectl_sched.diagnosis.fit.volumes import pvc_names
from kubectl_sched.diagnosis.world import World
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.failure.interference import check_interference
from kubectl_sched.engine.judging.pod_selection import Selection
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.tenants import pods_on
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import ZONE, Json, controller_of, dig, entries, labels_of, name_of, uid_of
from kubectl_sched.rules.pods import is_active, is_device, node_of, state_of
from kubectl_sched.rules.taints import format_taint
from kubectl_sched.scenario.format.expectation import Expect
from kubectl_sched.scenario.format.step import Step
from kubectl_sched.text import table

_MOST_ROWS = 30
_MOST_RECORDED = 200


def explain_failure(context: ScenarioContext, step: Step, failure: Failure, place: str) -> tuple[Json, str]:
    """The evidence and the message. Raises if the failure says nothing about the claim."""
    world = world_of(context)
    check_interference(context, step, world)
    if step.expect and step.expect.pods and (oversight := overlooked(context, step.expect, world)):
        failure.seen += f"; {oversight}"
    evidence = evidence_of(context, world)
    return evidence, failure_text(context, failure, place, evidence)


def world_of(context: ScenarioContext) -> World:
    """The scenario's nodes, with everyone's pods on them."""
    world = World(context.nodes(), context.pod_history.pods())
    try:
        if not context.node_set.simulated:
            others = [pod for node in world.nodes for pod in pods_on(context.client, name_of(node))]
            world.pods = list({uid_of(pod): pod for pod in others + world.pods}.values())
        if any(map(pvc_names, context.pod_history.pods())):
            world.claims = context.client.list_all(kinds.CLAIM, context.namespace)
            world.volumes = context.client.list_all(kinds.VOLUME)
            world.storage_classes = context.client.list_all(kinds.STORAGE_CLASS)
    except NoVerdictError:
        pass  # An explanation from less is better than losing the failure.
    return world


def evidence_of(context: ScenarioContext, world: World | None = None) -> Json:
    """With a world, each unplaced pod comes with its causes."""
    zone_key = context.label_key(ZONE)
    aliases = {name: alias for alias, name in context.node_set.names.items()}
    nodes = [
        {
            "name": name_of(node),
            "alias": aliases.get(name_of(node), name_of(node)),
            "zone": labels_of(node).get(zone_key, ""),
            "taints": [format_taint(each) for each in entries(node, "spec", "taints") if each["key"] != marks.SCENARIO],
            "devices": {
                key: value for key, value in (dig(node, "status", "allocatable") or {}).items() if is_device(key)
            },
        }
        for node in context.nodes()[:_MOST_RECORDED]
    ]
    causes: dict[str, list[str]] = {}
    pods = []
    for pod in sorted(context.pod_history.pods(), key=lambda each: (bool(node_of(each)), name_of(each)))[
        :_MOST_RECORDED
    ]:
        state = {"unschedulable": "pending"}.get(state_of(pod), state_of(pod))
        pods.append({"name": name_of(pod), "state": state, "node": node_of(pod), "causes": []})
        if world and is_active(pod) and not node_of(pod):
            siblings = controller_of(pod)["uid"] if controller_of(pod).get("kind") == "ReplicaSet" else uid_of(pod)
            pods[-1]["causes"] = causes[siblings] = causes.get(siblings) or _account(context, pod, world)
    return dict(context.as_written({"nodes": nodes, "pods": pods}))


def _account(context: ScenarioContext, pod: Json, world: World) -> list[str]:
    # Translated first, so that near misses are looked for among the author's own keys.
    written = World(**{field: context.as_written(getattr(world, field)) for field in World.__dataclass_fields__})
    return explain_pod(context.as_written(pod), written)


def overlooked(context: ScenarioContext, expect: Expect, world: World) -> str:
    """Names the scheduler plugin that should have stopped a pod which was placed against a stated cause."""
    for pod in Selection(context, str(expect.pods), expect.namespace).pods()[:_MOST_ROWS] if expect.because else []:
        if node := world.node_named.get(node_of(pod)):
            others = dataclasses.replace(world, pods=[each for each in world.pods if uid_of(each) != uid_of(pod)])
            for obstacle in Fit(pod, others).obstacles(node):
                if obstacle.cause in expect.because:
                    doubt = f"is the scheduler's {PLUGINS.get(obstacle.cause, 'NodeResourcesFit')} plugin disabled?"
                    return f"pod {name_of(pod)} is on {node_of(pod)} although {obstacle.text}: {doubt}"
    return ""


def failure_text(context: ScenarioContext, failure: Failure, place: str, evidence: Json) -> str:
    waited = f" (after waiting {failure.timed_out_after:g}s)" if failure.timed_out_after else ""
    lines = [
        f"Claim:    {context.scenario.file.claim}",
        f"Step:     {place}",
        f"Expected: {context.as_written(failure.expected)}",
        f"Seen:     {context.as_written(failure.seen)}{waited}",
    ]
    pods, nodes = evidence["pods"], evidence["nodes"]
    lines += _table(["POD", "STATE", "NODE"], [[pod["name"], pod["state"], pod["node"] or "-"] for pod in pods])
    source = "SIMULATED NODE" if context.are_nodes_simulated else "REAL NODE"
    lines += _table([source, "ZONE", "TAINTS", "DEVICES"], list(map(_node_row, nodes)))
    told: dict[tuple[str, ...], list[str]] = {}
    for pod in pods:
        if pod["causes"]:
            told.setdefault(tuple(pod["causes"]), []).append(pod["name"])
    for causes, names in list(told.items())[:_MOST_ROWS]:
        alike = f" (and {len(names) - 1} like it)" if len(names) > 1 else ""
        lines += ["", f"Why {names[0]}{alike} has no node:", *(f"  {line}" for line in causes)]
    with contextlib.suppress(NoVerdictError):
        if said := [context.as_written(line) for support in context.supports for line in support.explain(context)]:
            lines += ["", *said[:_MOST_ROWS]]
    return "\n".join(lines)


def _node_row(node: Json) -> list[str]:
    name = node["name"] if node["name"] == node["alias"] else f"{node['name']} ({node['alias']})"
    devices = ", ".join(f"{key}={value}" for key, value in node["devices"].items())
    return [name, node["zone"] or "-", ", ".join(node["taints"]) or "-", devices or "-"]


def _table(head: list[str], rows: list[list[str]]) -> list[str]:
    rest = [f"and {len(rows) - _MOST_ROWS} more"] if len(rows) > _MOST_ROWS else []
    return ["", *table([head, *rows[:_MOST_ROWS]]), *rest] if rows else []
