"""The Karpenter NodePools that a scenario applies, as written."""

from collections.abc import Iterable

from kubectl_sched.rules.objects import Json, dig, mapping
from kubectl_sched.rules.quantities import parse_quantity

POOL_PREFIX = "nodepool/"  # nodepool/NAME stands for that pool's nodes wherever a step takes a node group
PROVIDER_PREFIX = "provider.prefix"


def is_pool(manifest: Json) -> bool:
    return manifest.get("kind") == "NodePool" and str(manifest.get("apiVersion")).startswith("karpenter.sh/")


def pools_named(names: Iterable[str]) -> list[str]:
    return [name.removeprefix(POOL_PREFIX) for name in names if name.startswith(POOL_PREFIX)]


def flaw_of(pool: Json) -> str:
    """Why the pool may not be sent; empty if it may."""
    spec = mapping(pool, "spec")
    # Every instance has CPUs, so no other limit bounds them all. A static pool accepts only a limit on nodes.
    bound = "cpu" if spec.get("replicas") is None else "nodes"
    if (limit := dig(spec, "limits", bound)) is None:
        return f"the NodePool needs spec.limits.{bound}, as a ceiling on what it can launch"
    try:
        parse_quantity(limit)
    except ValueError as error:
        return f"spec.limits.{bound}: {error}"
    if dig(spec, "template", "spec", "nodeClassRef") is not None:
        return "leave nodeClassRef out; the NodePool gets the class that --node-class names"
    for keys in (("template",), ("template", "spec"), ("template", "metadata"), ("disruption",)):
        if not isinstance(dig(spec, *keys) or {}, dict):
            return f"spec.{'.'.join(keys)} must be written as keys and values"
    if not isinstance(dig(spec, "template", "metadata", "labels") or {}, dict):
        return "spec.template.metadata.labels must be written as keys and values"
    taints = dig(spec, "template", "spec", "taints") or []
    if not isinstance(taints, list) or not all(isinstance(taint, dict) for taint in taints):
        return "spec.template.spec.taints must be a list of mappings"
    return ""
