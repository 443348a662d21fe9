"""Keeps a scenario's pods on its own nodes, and speaks of those nodes' labels as they carry them."""

from collections.abc import Iterable
from typing import Any

from kubectl_sched.nodes import marks
from kubectl_sched.nodes.node_set import NodeSet
from kubectl_sched.rules.objects import HOSTNAME, Json, branch, dig, entries, mapping
from kubectl_sched.rules.selectors import PREFERRED, REQUIRED, affinity_terms, is_empty_term, required_terms

_NO_NODE = "kubectl-sched.no-such-node"


def fence(spec: Json, node_names: Iterable[str]) -> None:
    """Copies each required term once per node, since a matchFields rule takes a single name."""
    terms = required_terms(spec)
    if terms is not None and all(map(is_empty_term, terms)):
        return  # Such a pod fits nowhere, or is refused.
    names = list(node_names) or [_NO_NODE]
    branch(spec, "affinity", "nodeAffinity", REQUIRED)["nodeSelectorTerms"] = [
        term | {"matchFields": [*entries(term, "matchFields"), _named(name)]}
        for term in ([{}] if terms is None else [term for term in terms if not is_empty_term(term)])
        for name in names
    ]


def fence_by_pool(spec: Json, suffix: str) -> None:
    """For nodes that do not exist yet. Karpenter ignores a pod with matchFields, and no other pool has this label."""
    spec["nodeSelector"] = mapping(spec, "nodeSelector") | {marks.POOL: suffix}


def _named(name: str) -> Json:
    return {"key": "metadata.name", "operator": "In", "values": [name]}


def translate_pod(spec: Json, node_set: NodeSet) -> None:
    _translate_selector(spec, node_set)
    preferences = [mapping(each, "preference") for each in entries(spec, "affinity", "nodeAffinity", PREFERRED)]
    _translate_terms((required_terms(spec) or []) + preferences, node_set)
    for rule in affinity_terms(spec, soft_too=True) + entries(spec, "topologySpreadConstraints"):
        if rule.get("topologyKey"):
            rule["topologyKey"] = node_set.key(str(rule["topologyKey"]))


def translate_object(obj: Json, node_set: NodeSet) -> None:
    """The kinds other than pods that select nodes."""
    match obj["kind"]:
        case "PersistentVolume":
            _translate_terms(entries(obj, "spec", "nodeAffinity", "required", "nodeSelectorTerms"), node_set)
        case "ResourceSlice":
            _translate_terms(entries(obj, "spec", "nodeSelector", "nodeSelectorTerms"), node_set)
        case "StorageClass":
            _translate_terms(entries(obj, "allowedTopologies"), node_set, "matchLabelExpressions")
        case "RuntimeClass":
            _translate_selector(mapping(obj, "scheduling"), node_set)


def _translate_selector(holder: Json, node_set: NodeSet) -> None:
    if selector := mapping(holder, "nodeSelector"):
        holder["nodeSelector"] = {node_set.key(key): _value(key, value, node_set) for key, value in selector.items()}


def _translate_terms(terms: list[Json], node_set: NodeSet, field: str = "matchExpressions") -> None:
    for requirement in (each for term in terms for each in entries(term, field) if each.get("key")):
        key = str(requirement["key"])
        if isinstance(values := dig(requirement, "values"), list):
            requirement["values"] = [_value(key, value, node_set) for value in values]
        requirement["key"] = node_set.key(key)


def _value(key: str, value: Any, node_set: NodeSet) -> Any:
    return node_set.hostnames.get(value, value) if key == HOSTNAME and isinstance(value, str) else value
