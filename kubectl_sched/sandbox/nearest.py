"""The version for a copy: the cluster's own, or else the nearest that can be had."""

from dataclasses import replace

from kubectl_sched.rules.versions import major_and_minor
from kubectl_sched.sandbox.binaries import Store
from kubectl_sched.sandbox.fetch.errors import UnavailableError
from kubectl_sched.settings import SUPPORTED_KUBERNETES, SandboxSpec


def nearest_first(minor: str) -> list[str]:
    """Of two that are as near, the newer knows every field of the cluster's objects."""
    wanted = major_and_minor(minor)[1]
    newest_first = SUPPORTED_KUBERNETES[::-1]
    return sorted(newest_first, key=lambda each: abs(major_and_minor(each)[1] - wanted))


def nearest_to_be_had(spec: SandboxSpec) -> SandboxSpec:
    """Its programs are on this machine when it returns."""
    store, failures = Store(), list[UnavailableError]()
    for minor in nearest_first(spec.version):
        for version in (minor, *store.cached_patches_of(minor)):
            try:
                store.folder_of(version)
            except UnavailableError as failure:
                failures.append(failure)
            else:
                why = str(failures[0]).partition("\n")[0] if failures else ""
                return replace(spec, version=version, fallback_cause=why)
    raise failures[0]
