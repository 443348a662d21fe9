"""Gathers the licence of everything in the bundle into one folder."""

import re
import shutil
from collections.abc import Callable
from importlib.metadata import PathDistribution
from pathlib import Path

from ci.bundle.errors import BundleError

_LICENSE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def copy_licenses(source: Path, destination: Path) -> None:
    if not any(each.is_file() and each.stat().st_size for each in source.rglob("*")):
        raise BundleError(f"{destination.name} comes with no licence, so it cannot be bundled")
    shutil.copytree(source, destination, dirs_exist_ok=True)


def copy_wheel_licenses(site: Path, folder: Path, elsewhere: Callable[[str], Path]) -> None:
    """Some wheels, such as py-rattler's, leave their licence out. `elsewhere` finds it by name."""
    for info in sorted(site.glob("*.dist-info")):
        wheel = PathDistribution(info)
        destination = folder / f"{wheel.name}-{wheel.version}"
        inside = [each.relative_to(info) for each in info.rglob("*") if each.is_file()]
        own = [each for each in inside if _LICENSE.search(str(each))]
        for each in own:
            target = destination / each.as_posix().removeprefix("licenses/")
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(info / each, target)
        if not own:
            copy_licenses(elsewhere(wheel.name.lower()), destination)
