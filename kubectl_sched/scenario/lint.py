"""The checks on a scenario that look beyond one key: names, order and reach."""

import re
from typing import Any

from kubectl_sched.documents import Document, Location
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, dig, mapping, merge_patch, name_of, namespace_of, pod_templates
from kubectl_sched.rules.pods import requests_of
from kubectl_sched.scenario.format.expectation import Expect
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.node_pools import POOL_PREFIX, PROVIDER_PREFIX, flaw_of, is_pool, pools_named
from kubectl_sched.scenario.format.placeholders import placeholders_in
from kubectl_sched.scenario.format.references import parse_reference
from kubectl_sched.scenario.format.step import NodeStep, Step
from kubectl_sched.text import shorten, suggest

_OWN_NAMESPACE = re.compile(r"\$\{namespace(\.[a-z0-9]([-a-z0-9]{0,8}[a-z0-9])?)?\}")
_LIST_FIELDS = ("containers", "initContainers", "tolerations", "topologySpreadConstraints", "volumes")
_MAPPING_FIELDS = ("affinity", "nodeSelector", "securityContext")


class Linter:
    """Walks the steps in order, knowing what exists at each."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._document = scenario.document
        self._applied: dict[tuple[str, str], Json] = {}
        self._judged: set[tuple[str | None, str | None]] = set()
        self._present = {alias for alias, node in scenario.nodes.items() if not node.group.later}
        self._with_karpenter = "karpenter" in scenario.file.requires.add_ons
        self._check_placeholders(self._document.data, self._document, ())

    def admit(self, step: Step, manifest: Json, source: Document, at: Location) -> Json:
        """The whole object as it stands after this apply or patch."""
        if source is not self._document:
            self._check_placeholders(manifest, source, at)
        for keys in (("kind",), ("metadata", "name"), *([("apiVersion",)] if step.apply else [])):
            if not isinstance(dig(manifest, *keys), str) or not dig(manifest, *keys):
                raise source.error((*at, *keys), f"the manifest needs {'.'.join(keys)}, as text")
        if not re.fullmatch(r"([a-z0-9][-a-z0-9.]*/)?v\w+", str(manifest.get("apiVersion", "v1"))):
            raise source.error((*at, "apiVersion"), "apiVersion must look like v1 or apps/v1")
        if manifest["kind"] in ("Node", "Namespace", "Binding"):
            raise source.error(at, f"a scenario cannot write a {manifest['kind']}; use 'nodes' or ${{namespace.NAME}}")
        self._check_namespace(namespace_of(manifest), source, (*at, "metadata", "namespace"))
        key = (f"{manifest['kind'].lower()}/{name_of(manifest)}", _spelled(namespace_of(manifest)))
        if step.patch:
            self._require_applied(*key, source, at)
            manifest = merge_patch(self._applied[key], manifest)
        for holder in (manifest, *pod_templates(manifest)):
            for field in ("labels", "annotations"):
                if not isinstance(dig(holder, "metadata", field) or {}, dict):
                    raise source.error((*at, "metadata", field), f"'{field}' must be written as keys and values")
        if is_pool(manifest) and not step.rejected:
            self._check_pool(manifest, source, at)
        if not step.rejected:
            self._check_pods(manifest, source, at)
            self._applied[key] = manifest
        return manifest

    def check(self, step: Step, at: Location) -> None:
        for index, target in enumerate(step.delete):
            if not parse_reference(target).name:
                raise self._document.error((*at, index), "write what to delete as kind/name")
            if not target.startswith("pod/"):
                self._require_applied(target, _spelled(""), self._document, (*at, index))
        if step.node:
            self._check_node_step(step.node, at)
        if step.pod and self._has_pool:
            raise self._document.error(at, "a pod step cannot direct the kubelet of a NodePool's node")
        if step.drain and self._has_pool:
            raise self._document.error(at, "a NodePool's nodes are Karpenter's to drain; use an evict step")
        if step.drain and step.drain.node:
            aliases = self._resolve([step.drain.node], (*at, "node"))
            if len(aliases) > 1:
                raise self._document.error((*at, "node"), f"a drain takes one node, such as {aliases[0]}")
            self._require_present(aliases, (*at, "node"))
        if step.expect:
            self._check_expectation(step.expect, at)

    def finish(self) -> None:
        if not self._has_pool and (zones := self._scenario.pool_zones):
            raise self._document.error(("steps",), f"${{zone.{zones[0]}}} is not defined; declare it under 'nodes'")
        daemon_sets = [name.partition("/")[2] for name, _ in self._applied if name.startswith("daemonset/")]
        for name, group in self._scenario.file.nodes.items():
            if group.device_plugin and group.device_plugin not in daemon_sets:
                cause = f"no step applies daemonset/{group.device_plugin}{suggest(group.device_plugin, daemon_sets)}"
                raise self._document.error(("nodes", name, "devicePlugin"), cause)
            if name in self._scenario.nodes:
                raise self._document.error(("nodes", name), f"'{name}' names both a group and a node; rename one")

    @property
    def _has_pool(self) -> bool:
        return any(map(is_pool, self._applied.values()))

    def _check_pool(self, pool: Json, source: Document, at: Location) -> None:
        if not self._with_karpenter:
            raise source.error(at, "a NodePool can launch instances, so it needs requires: {addOns: karpenter}")
        if flaw := flaw_of(pool):
            raise source.error(at, flaw)

    def _check_placeholders(self, value: Any, source: Document, at: Location) -> None:
        known = [f"zone.{zone}" for zone in self._scenario.zones] + [f"node.{node}" for node in self._scenario.nodes]
        known += [PROVIDER_PREFIX] if self._with_karpenter else []
        for name, where in placeholders_in(value, at):
            if self._with_karpenter and re.fullmatch(r"zone\.[a-z0-9-]{1,40}", name):
                continue
            if where[:1] != ("claim",) and name not in known and not _OWN_NAMESPACE.fullmatch(f"${{{name}}}"):
                hint = suggest(name, known) or "; declare it under 'nodes'"
                hint = "; a second namespace's name has at most 10 letters" if name.startswith("namespace") else hint
                raise source.error(where, f"${{{shorten(name, 60)}}} is not defined{hint}")

    def _check_namespace(self, namespace: str | None, source: Document, at: Location) -> None:
        if namespace and not _OWN_NAMESPACE.fullmatch(namespace):
            cause = f"the namespace '{shorten(namespace, 63)}' is not the scenario's own"
            raise source.error(at, f"{cause}; leave it out, or use ${{namespace.other}} for a second one")

    def _check_pods(self, manifest: Json, source: Document, at: Location) -> None:
        templates = list(pod_templates(manifest))
        if not templates and kinds.built_in(manifest["apiVersion"], manifest["kind"]) in (kinds.POD, *kinds.WORKLOADS):
            raise source.error(at, "the pod needs a list of containers, such as containers: [{name: app}]")
        for spec in (mapping(template, "spec") for template in templates):
            for field in _LIST_FIELDS:
                listed = spec.get(field) or []
                if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
                    raise source.error((*at, field), f"'{field}' must be a list of mappings")
            for field in _MAPPING_FIELDS:
                if not isinstance(spec.get(field) or {}, dict):
                    raise source.error((*at, field), f"'{field}' must be written as keys and values")
            if not re.fullmatch(r"(\$\{node\.[^}]+\})?", str(spec.get("nodeName") or "")):
                raise source.error((*at, "nodeName"), "nodeName must be one of the scenario's, like ${node.general-0}")
            try:
                requests_of(spec)
            except ValueError as error:
                raise source.error(at, str(error)) from None
            if not self._scenario.nodes and not self._has_pool:
                hint = ", and no earlier step applies a NodePool" if self._with_karpenter else ""
                raise source.error(at, f"this makes pods, but the scenario declares no 'nodes' to keep them on{hint}")

    def _require_applied(self, target: str, namespace: str, source: Document, at: Location) -> None:
        if (target, namespace) not in self._applied:
            hint = suggest(target, [name for name, where in self._applied if where == namespace])
            raise source.error(at, f"no earlier step applies {shorten(target, 80)}{hint}")

    def _resolve(self, names: list[str], at: Location) -> list[str]:
        known = [*self._scenario.file.nodes, *self._scenario.nodes]
        for pool in pools_named(names):
            self._require_applied(POOL_PREFIX + pool, _spelled(""), self._document, at)
        for name in names:
            if name not in known and not name.startswith(POOL_PREFIX):
                hint = suggest(name, known) or "; declare it under 'nodes'"
                raise self._document.error(at, f"the node or group '{shorten(name, 60)}' is not defined{hint}")
        return self._scenario.aliases(names)

    def _require_present(self, aliases: list[str], at: Location) -> None:
        if absent := [alias for alias in aliases if alias not in self._present]:
            raise self._document.error(at, f"{absent[0]} is not in the cluster at this step; add it first")

    def _check_node_step(self, step: NodeStep, at: Location) -> None:
        if pools_named(step.add + step.remove):
            raise self._document.error(at, "only Karpenter adds and removes the nodes of a NodePool")
        added = self._resolve(step.add, (*at, "add"))
        if twice := self._present.intersection(added):
            raise self._document.error((*at, "add"), f"{min(twice)} is already there; mark its group 'later: true'")
        removed = self._resolve(step.remove, (*at, "remove"))
        self._require_present(removed + self._resolve(step.name, (*at, "name")), at)
        self._present = self._present.union(added).difference(removed)

    def _check_expectation(self, expect: Expect, at: Location) -> None:
        self._check_namespace(expect.namespace, self._document, (*at, "namespace"))
        self._resolve(expect.nodes, (*at, "nodes"))
        self._resolve(list(expect.placed), (*at, "placed"))
        if expect.object and expect.object.startswith("node/") and "${" not in expect.object:
            self._resolve([expect.object.removeprefix("node/")], (*at, "object"))
        if expect.states("unchanged") and (expect.pods, expect.namespace) not in self._judged:
            raise self._document.error((*at, "unchanged"), f"'unchanged' needs an earlier expect on {expect.pods}")
        self._judged.add((expect.pods, expect.namespace))


def _spelled(namespace: str) -> str:
    return namespace or "${namespace}"
