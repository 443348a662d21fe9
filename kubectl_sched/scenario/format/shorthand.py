"""Short forms of the manifests that nearly every scenario needs."""

from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, branch, entries, mapping
from kubectl_sched.text import shorten, suggest
from kubectl_sched.validation import KeyedError

KINDS = {kind.name.lower(): kind for kind in (kinds.POD, *kinds.WORKLOADS)} | {
    "pdb": kinds.BUDGET,
    "priorityClass": kinds.PRIORITY_CLASS,
}
POD_FIELDS = """
    activeDeadlineSeconds affinity automountServiceAccountToken containers dnsConfig dnsPolicy hostIPC hostNetwork
    hostPID hostname initContainers nodeName nodeSelector os overhead preemptionPolicy priority priorityClassName
    readinessGates resourceClaims restartPolicy runtimeClassName schedulerName schedulingGates securityContext
    serviceAccountName subdomain terminationGracePeriodSeconds tolerations topologySpreadConstraints volumes
""".split()  # noqa: SIM905
CONTAINER_FIELDS = ["requests", "limits", "claims", "ports"]
OWN_FIELDS = {
    "pod": [],
    "deployment": ["replicas", "strategy", "minReadySeconds", "paused", "progressDeadlineSeconds"],
    "replicaset": ["replicas"],
    "statefulset": ["replicas", "podManagementPolicy", "updateStrategy", "volumeClaimTemplates"],
    "daemonset": ["updateStrategy"],
    "job": ["parallelism", "completions", "completionMode", "backoffLimit", "suspend"],
    "pdb": ["minAvailable", "maxUnavailable", "selector", "unhealthyPodEvictionPolicy"],
    "priorityClass": ["value", "preemptionPolicy", "globalDefault", "description"],
}


def spelled_out(written: Json, *, is_patch: bool) -> Json:
    """The plain Kubernetes object for a manifest. A patch gets no defaults."""
    words = [word for word in KINDS if word in written]
    if "kind" in written or "apiVersion" in written:
        return written
    if len(words) != 1:
        hint = next(filter(None, (suggest(key, KINDS) for key in written)), "") if not words else ""
        raise ValueError(f"a manifest needs apiVersion and kind, or exactly one of {', '.join(KINDS)}{hint}")
    word, kind = words[0], KINDS[words[0]]
    _check_keys(written, word)
    manifest: Json = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": written[word]}}
    manifest["metadata"] |= _picked(written, ["namespace"])
    own = _picked(written, OWN_FIELDS[word])
    selector = {"matchLabels": {"app": mapping(written, "labels").get("app", written[word])}}
    if kind is kinds.PRIORITY_CLASS:
        return manifest | own
    if kind is kinds.BUDGET:
        return manifest | {"spec": own if is_patch else {"selector": selector} | own}
    template = _template(written, {} if is_patch else selector["matchLabels"], is_patch)
    if kind is kinds.POD:
        return manifest | {"metadata": manifest["metadata"] | template["metadata"], "spec": template["spec"]}
    if not is_patch and kind is kinds.JOB:
        template["spec"].setdefault("restartPolicy", "Never")
    elif not is_patch:
        own["selector"] = selector
        own |= {"serviceName": written[word]} if kind is kinds.STATEFUL_SET else {}
    return manifest | {"spec": own | {"template": template}}


def _check_keys(written: Json, word: str) -> None:
    known = [word, "namespace", *OWN_FIELDS[word]]
    if word not in ("pdb", "priorityClass"):
        known += ["labels", "annotations", *POD_FIELDS, *CONTAINER_FIELDS]
    for key in written:
        if key not in known:
            hint = suggest(key, known) or "; write the full manifest to use it"
            raise KeyedError(key, f"unknown key '{shorten(key, 60)}' for a {word}{hint}")
    # These two are merged with defaults, which would hide a wrong shape.
    if not isinstance(written.get("labels") or {}, dict):
        raise KeyedError("labels", "'labels' must be written as keys and values")
    if (written.get("containers") or []) != entries(written, "containers"):
        raise KeyedError("containers", "'containers' must be a list of mappings")


def _template(written: Json, default_labels: Json, is_patch: bool) -> Json:
    metadata = _picked(written, ["labels", "annotations"])
    if default_labels:
        metadata["labels"] = default_labels | mapping(written, "labels")
    spec = _picked(written, POD_FIELDS)
    if not is_patch or _picked(written, CONTAINER_FIELDS):
        first, *others = entries(spec, "containers") or [{"name": "app"}]
        first = first | _picked(written, ["ports"])
        if resources := _picked(written, ["requests", "limits", "claims"]):
            branch(first, "resources").update(resources)
        spec["containers"] = [first, *others]
    return {"metadata": metadata, "spec": spec}


def _picked(written: Json, keys: list[str]) -> Json:
    return {key: written[key] for key in keys if key in written}
