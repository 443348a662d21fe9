"""What a scenario's pods could do to a real node, for the person who is about to run it."""

from collections.abc import Iterator

from kubectl_sched.rules.objects import Json, dig, entries, mapping, pod_templates, reference_to
from kubectl_sched.rules.pods import containers_of
from kubectl_sched.rules.storage import EXTERNAL_SOURCES
from kubectl_sched.scenario.footprint import excess_of
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.text import one_line
from kubectl_sched.validation import as_list

_HOST_NAMESPACES = {"hostNetwork": "network", "hostPID": "processes", "hostIPC": "IPC"}


def warnings_of(scenario: Scenario) -> list[str]:
    """For lint, which does not know where the scenario will run."""
    excess = excess_of(scenario)
    return hazards_of(scenario) + (
        [f"{scenario.path} runs only with --sandbox, because the scenario {excess}"] if excess else []
    )


def hazards_of(scenario: Scenario) -> list[str]:
    """A line for each object that reaches into its node, with the file and line of its step."""
    places: dict[str, str] = {}
    for index, step in enumerate(scenario.steps):
        if step.rejected:
            continue
        for manifest in step.manifests:
            if found := list(dict.fromkeys(_of_object(manifest))):
                places.setdefault(f"{reference_to(manifest)} {'; '.join(found)}", scenario.place_of(index))
    return [one_line(f"{place}: on a real node, {hazard}", 1000) for hazard, place in places.items()]


def _of_object(manifest: Json) -> Iterator[str]:
    if manifest["kind"] == "PersistentVolume":
        spec = mapping(manifest, "spec")
        yield from _of_volume(spec)
        if handle := dig(spec, "csi", "volumeHandle"):
            yield f"mounts the existing CSI volume {handle}"
    for template in pod_templates(manifest):
        yield from _of_pod(mapping(template, "spec"))


def _of_pod(spec: Json) -> Iterator[str]:
    for container in containers_of(spec):
        context = mapping(container, "securityContext")
        if context.get("privileged"):
            yield f"runs the privileged container {container.get('name')}"
        if added := dig(context, "capabilities", "add"):
            yield f"adds the capabilities {', '.join(map(str, as_list(added)))}"
    for holder in (spec, *containers_of(spec)):
        if dig(holder, "securityContext", "windowsOptions", "hostProcess"):
            yield "runs a privileged Windows process (hostProcess)"
    for key, shared in _HOST_NAMESPACES.items():
        if spec.get(key):
            yield f"shares the host's {shared} ({key})"
    for volume in entries(spec, "volumes"):
        yield from _of_volume(volume)


def _of_volume(volume: Json) -> Iterator[str]:
    for source in ("hostPath", "local"):
        if source in volume:
            yield f"mounts the host path {dig(volume, source, 'path')} ({source})"
    for source in EXTERNAL_SOURCES:
        if source in volume:
            yield f"mounts existing {source} storage"
