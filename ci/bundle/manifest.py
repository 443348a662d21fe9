"""krew's manifest, for the archives that a folder holds."""

import hashlib
from pathlib import Path

import yaml

from ci.bundle.errors import BundleError
from ci.bundle.platforms import PLATFORMS, Platform
from kubectl_sched import __version__

_DESCRIPTION = """\
Runs a pod in each node pool, and checks the pool's devices, taints and device
plugin. Tests taints, affinity, topology spread and disruption budgets, on your
cluster or on a private control plane that comes with the plugin. Rehearses
drains and upgrades on a copy of the cluster, and explains Pending pods.
"""
_CAVEATS = """\
To try it with no cluster:
  kubectl sched verify --sandbox --suite gpu
For shell completion:
  ln -s kubectl-sched "${KREW_ROOT:-$HOME/.krew}/bin/kubectl_complete-sched"
"""


def write_manifest(folder: Path, url_base: str | None, homepage: str | None) -> Path:
    present = [each for each in PLATFORMS.values() if (folder / each.archive_name).is_file()]
    if strays := {each.name for each in folder.glob("*.tar.gz")} - {each.archive_name for each in present}:
        raise BundleError(f"{folder / min(strays)} is not a bundle of version {__version__}; move it away")
    if not present:
        raise BundleError(f"{folder} holds no bundle")
    spec = {
        "version": f"v{__version__}",
        **({"homepage": homepage} if homepage else {}),
        "shortDescription": "Prove that a cluster schedules as documented",
        "description": _DESCRIPTION,
        "caveats": _CAVEATS,
        "platforms": [_entry(each, folder, url_base) for each in present],
    }
    plugin = {"apiVersion": "krew.googlecontainertools.github.com/v1alpha2", "kind": "Plugin"}
    path = folder / "sched.yaml"
    path.write_text(yaml.safe_dump(plugin | {"metadata": {"name": "sched"}, "spec": spec}, sort_keys=False))
    return path


def _entry(platform: Platform, folder: Path, url_base: str | None) -> dict[str, object]:
    with (folder / platform.archive_name).open("rb") as archive:
        digest = hashlib.file_digest(archive, "sha256").hexdigest()
    return {
        "selector": {"matchLabels": {"os": platform.os, "arch": platform.arch}},
        "uri": f"{url_base.rstrip('/')}/{platform.archive_name}" if url_base else platform.archive_name,
        "sha256": digest,
        "bin": "kubectl-sched",
    }
