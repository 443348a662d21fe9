"""What a scenario could capture, adopt or release on a cluster that others use. Any of it confines it to a sandbox."""

import re
from collections.abc import Iterator

from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, annotations_of, dig, entries, mapping
from kubectl_sched.rules.selectors import affinity_terms
from kubectl_sched.rules.storage import LEGACY_CLASS, claims_in
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.validation import as_list

_INERT_PROVISIONER = re.compile(r"kubernetes\.io/no-provisioner|([a-z0-9.-]+\.)?example\.com(/.*)?")


def reach_of_objects(scenario: Scenario) -> Iterator[str]:
    for manifest in scenario.written:
        kind = manifest["kind"]
        if kind in scenario.confined_kinds:
            continue
        if kinds.built_in(manifest["apiVersion"], kind) is None:
            yield f"creates a {kind}, whose effects are not known to stay within the scenario"
        if manifest.get("globalDefault") or any("is-default-class" in key for key in annotations_of(manifest)):
            yield f"creates a default {kind}"
        if kind in _REACH_OF_KIND:
            yield from _REACH_OF_KIND[kind](manifest, scenario)
        for claim in claims_in(manifest):
            yield from _of_claim(claim, scenario)


def reach_of_pod(spec: Json) -> Iterator[str]:
    for term in affinity_terms(spec, soft_too=True):
        named = as_list(term.get("namespaces") or [])
        foreign = [name for name in named if not _is_own_namespace(name)]
        if foreign or term.get("namespaceSelector") is not None:
            yield "has pod affinity that reaches other namespaces"
    if any(each.get("nodeAffinityPolicy") == "Ignore" for each in entries(spec, "topologySpreadConstraints")):
        yield "has a spread constraint that counts nodes that are not its own"
    if str(spec.get("priorityClassName") or "").startswith("system-"):
        yield "uses a system priority class"


def _is_own_namespace(name: object) -> bool:
    return not name or str(name).startswith("${namespace")


def _of_service(service: Json, scenario: Scenario) -> Iterator[str]:
    spec = mapping(service, "spec")
    if spec.get("type") in ("LoadBalancer", "NodePort") or spec.get("externalIPs"):
        yield "creates a Service that is reachable from outside"
    if any(key.startswith("external-dns.") for key in annotations_of(service)):
        yield "has a Service that asks ExternalDNS for a name, which may be someone else's"


def _of_storage_class(storage_class: Json, scenario: Scenario) -> Iterator[str]:
    if not _INERT_PROVISIONER.fullmatch(str(storage_class.get("provisioner"))):
        yield f"names the provisioner {storage_class.get('provisioner')}, which could make real volumes"


def _of_volume(volume: Json, scenario: Scenario) -> Iterator[str]:
    spec = mapping(volume, "spec")
    if not _is_own_namespace(dig(spec, "claimRef", "namespace")):
        yield "reserves a PersistentVolume for another namespace"
    if not scenario.creates("StorageClass", spec.get("storageClassName")) or LEGACY_CLASS in annotations_of(volume):
        yield "has storage outside a StorageClass of its own"
    if (policy := spec.get("persistentVolumeReclaimPolicy") or "Retain") != "Retain":
        yield f"gives a PersistentVolume the reclaim policy {policy}, which would erase the disk that it names"


def _of_claim(claim: Json, scenario: Scenario) -> Iterator[str]:
    spec = mapping(claim, "spec")
    if spec.get("volumeName") and not scenario.creates("PersistentVolume", spec["volumeName"]):
        yield f"has a claim for the PersistentVolume {spec['volumeName']}, which the scenario does not create"
    if LEGACY_CLASS in annotations_of(claim):
        yield f"has a claim with the annotation {LEGACY_CLASS}, which overrides storageClassName"
    if not _is_own_namespace(dig(spec, "dataSourceRef", "namespace")):
        yield "has a claim that copies data from another namespace"
    # On real nodes the engine gives such a claim a private copy of the cluster's class.
    if not scenario.creates("StorageClass", spec.get("storageClassName")) and not scenario.file.requires.kubelet:
        yield "has storage outside a StorageClass of its own"


def _of_device_class(device_class: Json, scenario: Scenario) -> Iterator[str]:
    if dig(device_class, "spec", "extendedResourceName"):
        yield "has a DeviceClass that takes over an extended resource"


def _of_resource_slice(resource_slice: Json, scenario: Scenario) -> Iterator[str]:
    spec = mapping(resource_slice, "spec")
    if not str(spec.get("nodeName")).startswith("${node."):
        yield "publishes devices beyond its own nodes"
    if scenario.file.requires.kubelet:
        yield "publishes devices on a real node, where anyone's claim could be given them"


_REACH_OF_KIND = {
    "Service": _of_service,
    "StorageClass": _of_storage_class,
    "PersistentVolume": _of_volume,
    "DeviceClass": _of_device_class,
    "ResourceSlice": _of_resource_slice,
}
