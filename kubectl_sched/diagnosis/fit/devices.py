"""ResourceClaims. Selectors are not evaluated, so an obstacle is told only where none could help."""

import re
from collections.abc import Iterator
from functools import cached_property

from kubectl_sched.diagnosis.fit.obstacle import Obstacle
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, dig, entries, mapping, name_of, namespace_of
from kubectl_sched.rules.selectors import any_term_matches
from kubectl_sched.state import shapes
from kubectl_sched.state.view import ClusterView
from kubectl_sched.text import counted, one_line, some, suggest

Device = tuple[str, str, str]  # driver, pool and name


class Devices:
    def __init__(self, pod: Json, view: ClusterView) -> None:
        self._pod, self._view = pod, view
        self._everywhere: list[Obstacle] = []
        self._resource_claims = [
            resource_claim
            for use in entries(pod, "spec", "resourceClaims")
            for resource_claim in self._resource_claim_for(use)
        ]

    @cached_property
    def _taken(self) -> dict[Device, Json]:
        return {
            (each.get("driver", ""), each.get("pool", ""), each.get("device", "")): resource_claim
            for resource_claim in self._view.if_readable(shapes.RESOURCE_CLAIM)
            for each in entries(resource_claim, "status", "allocation", "devices", "results")
        }

    def _resource_claim_for(self, use: Json) -> Iterator[Json]:
        """A template stands for the ResourceClaim that is made from it."""
        kind = shapes.RESOURCE_CLAIM if use.get("resourceClaimName") else shapes.RESOURCE_CLAIM_TEMPLATE
        name = str(use.get("resourceClaimName") or use.get("resourceClaimTemplateName"))
        near = self._view.named(kind, namespace_of(self._pod))
        if name in near:
            yield near[name] | ({} if kind == shapes.RESOURCE_CLAIM else {"spec": mapping(near[name], "spec", "spec")})
        elif self._view.knows(kind):
            text = f"the {kind.name} {name} does not exist{suggest(name, near)}"
            self._everywhere.append(Obstacle("claim", text, f"create the {kind.name} {name}"))

    def obstacles(self, node: Json) -> Iterator[Obstacle]:
        yield from self._everywhere
        for resource_claim in self._resource_claims:
            if allocation := mapping(resource_claim, "status", "allocation"):
                terms = entries(allocation, "nodeSelector", "nodeSelectorTerms")
                if terms and not any_term_matches(terms, node):
                    yield Obstacle(
                        "claim", f"the ResourceClaim {name_of(resource_claim)} already holds devices of another node"
                    )
                continue
            for request in entries(resource_claim, "spec", "devices", "requests"):
                found = [self._unmet(resource_claim, each, node) for each in _alternatives(request)]
                if all(found):
                    yield from filter(None, found)

    def _unmet(self, resource_claim: Json, request: Json, node: Json) -> Obstacle | None:
        wanted, name = request.get("count") or 1, str(request.get("deviceClassName"))
        if not self._view.knows(kinds.DEVICE_CLASS):
            return None
        classes = self._view.named(kinds.DEVICE_CLASS)
        if name not in classes:
            text = f"the ResourceClaim {name_of(resource_claim)} names the DeviceClass {name}, which does not exist"
            return Obstacle("claim", text + suggest(name, classes), "install its driver, or correct the class")
        if not self._view.knows(kinds.RESOURCE_SLICE) or not isinstance(wanted, int):
            return None
        offered = self._offered(node, _driver_of(classes[name]))
        holders = [] if request.get("adminAccess") else [self._taken[each] for each in offered if each in self._taken]
        if (free := len(offered) - len(holders)) >= wanted:
            return None
        has = f"{free} of {len(offered)} are free" if offered else "no ResourceSlice offers one here"
        has += (
            f", and the ResourceClaim {some(dict.fromkeys(map(name_of, holders)), 3)} holds the rest" if holders else ""
        )
        text = (
            f"the ResourceClaim {name_of(resource_claim)} wants {counted(wanted, 'device')} of the class {name}; {has}"
        )
        return Obstacle("claim", text, f"add or free devices of the class {name}")

    def _offered(self, node: Json, driver: str) -> list[Device]:
        slices = self._view.slices_on[name_of(node)] + self._view.slices_on[""]
        return [
            (spec.get("driver", ""), dig(spec, "pool", "name") or "", device.get("name", ""))
            for spec in (mapping(each, "spec") for each in slices)
            if driver in ("", spec.get("driver"))
            for device in entries(spec, "devices")
        ]

    def selectors(self) -> list[str]:
        return [
            f"the ResourceClaim {name_of(resource_claim)} selects devices by {one_line(cel, 1000)}, "
            "which only the scheduler evaluates"
            for resource_claim in self._resource_claims
            for request in entries(resource_claim, "spec", "devices", "requests")
            for each in _alternatives(request)
            for cel in _expressions(each)
        ]


def _alternatives(request: Json) -> list[Json]:
    """Before Kubernetes 1.34, a request's fields are its own."""
    return entries(request, "firstAvailable") or [mapping(request, "exactly") or request]


def _expressions(holder: Json) -> list[str]:
    return [str(dig(each, "cel", "expression")) for each in entries(holder, "selectors")]


def _driver_of(device_class: Json) -> str:
    """Empty unless a selector is nothing but the driver's name."""
    pattern = r"""\s*device\.driver\s*==\s*["']([^"']+)["']\s*"""
    found = (re.fullmatch(pattern, each) for each in _expressions(mapping(device_class, "spec")))
    return next((each[1] for each in found if each), "")
