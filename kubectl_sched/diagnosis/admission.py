"""What in a namespace would refuse a pod before any scheduler saw it."""

import re
from collections.abc import Iterator
from fractions import Fraction

from kubectl_sched.rules import kinds, pods
from kubectl_sched.rules.objects import Json, entries, labels_of, mapping, name_of
from kubectl_sched.rules.quantities import format_quantity, parse_quantity
from kubectl_sched.state.view import ClusterView
from kubectl_sched.text import some, suggest

_MUST_BE_STATED = ("cpu", "memory")


def admission_obstacles(spec: Json, namespace: str, view: ClusterView, refusal: str) -> Iterator[str]:
    """The refusal is the API server's, if one is known. It seldom names the object behind it."""
    if "PodSecurity" in refusal:
        yield f"the namespace enforces the Pod Security level {_security_level(namespace, view) or 'of the cluster'}"
    elif not refusal and (level := _security_level(namespace, view)) in ("baseline", "restricted"):
        yield f"the namespace enforces the Pod Security level {level}; try the pod with rehearse -f"
    if re.search(r" per (Container|Pod|PersistentVolumeClaim) ", refusal):
        yield f"that rule is from the LimitRange {some(map(name_of, view.if_readable(kinds.LIMIT_RANGE, namespace)))}"
    references = [
        ("priorityClassName", kinds.PRIORITY_CLASS, ""),
        ("runtimeClassName", kinds.RUNTIME_CLASS, ""),
        ("serviceAccountName", kinds.SERVICE_ACCOUNT, namespace),
    ]
    for field, kind, where in references:
        name = spec.get(field) or ""
        is_built_in = name in ("", "default") or name.startswith("system-")
        if not is_built_in and view.knows(kind) and name not in (names := view.named(kind, where)):
            yield f"the pod's {field} is {name}, and no such {kind.name} exists{suggest(name, names)}"
    ranges = view.if_readable(kinds.LIMIT_RANGE, namespace)
    spec = _with_defaults(spec, ranges)
    for limit_range in ranges:
        yield from _beyond_range(spec, limit_range)
    for quota in view.if_readable(kinds.QUOTA, namespace):
        if not {"scopes", "scopeSelector"} & mapping(quota, "spec").keys():
            yield from _beyond_quota(spec, quota)


def _security_level(namespace: str, view: ClusterView) -> str:
    return labels_of(view.named(kinds.NAMESPACE).get(namespace, {})).get("pod-security.kubernetes.io/enforce", "")


def container_rules(limit_range: Json) -> list[Json]:
    return [rule for rule in entries(limit_range, "spec", "limits") if rule.get("type") == "Container"]


def _with_defaults(spec: Json, ranges: list[Json]) -> Json:
    def defaulted(container: Json) -> Json:
        limits = mapping(container, "resources", "limits")
        requests = limits | mapping(container, "resources", "requests")
        for rule in (rule for each in ranges for rule in container_rules(each)):
            limits, requests = mapping(rule, "default") | limits, mapping(rule, "defaultRequest") | requests
        return container | {"resources": {"limits": limits, "requests": requests}}

    return spec | {field: list(map(defaulted, entries(spec, field))) for field in ("containers", "initContainers")}


def _beyond_range(spec: Json, limit_range: Json) -> Iterator[str]:
    about = f"the LimitRange {name_of(limit_range)}"
    for rule in container_rules(limit_range):
        for container in pods.containers_of(spec):
            whose, resources = f"the container {container.get('name', '')}", container["resources"]
            for resource, most in mapping(rule, "max").items():
                if parse_quantity(asked := resources["limits"].get(resource, 0)) > parse_quantity(most):
                    yield f"{whose} has a {resource} limit of {asked}, and {about} allows at most {most}"
            for resource, least in mapping(rule, "min").items():
                if parse_quantity(asked := resources["requests"].get(resource, 0)) < parse_quantity(least):
                    yield f"{whose} requests {asked} {resource}, and {about} wants at least {least}"
            for resource, default in mapping(rule, "default").items():
                asked = resources["requests"].get(resource, 0)
                if resources["limits"][resource] == default and parse_quantity(asked) > parse_quantity(default):
                    yield f"{whose} requests {asked} {resource}, above the default limit of {default} from {about}"


def _beyond_quota(spec: Json, quota: Json) -> Iterator[str]:
    about, used = f"the ResourceQuota {name_of(quota)}", pods.amounts(mapping(quota, "status", "used"))
    for key, hard in pods.amounts(mapping(quota, "spec", "hard")).items():
        side = "limits" if key.startswith("limits.") else "requests"
        resource = key.removeprefix(f"{side}.").removeprefix("count/")
        silent = [each.get("name", "") for each in pods.containers_of(spec) if resource not in each["resources"][side]]
        if resource in _MUST_BE_STATED and silent:
            yield f"{about} counts {key}, which the container {', '.join(silent)} does not state; set it there"
            continue
        counted = {
            field: [each | {"resources": {"requests": each["resources"][side]}} for each in spec[field]]
            for field in ("containers", "initContainers")
        }
        wanted, spent = pods.requests_of(counted).get(resource, Fraction()), used.get(key, Fraction())
        if wanted and spent + wanted > hard:
            more, now, most = (format_quantity(resource, each) for each in (wanted, spent, hard))
            yield f"{about} allows {most} {key}, {now} is used, and one more pod needs {more}; raise the quota"
