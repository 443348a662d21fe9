"""Installs the package with its dependencies, less what it never loads."""

import shutil
import subprocess
from pathlib import Path

from ci.bundle import interpreter
from ci.bundle.platforms import Platform

_CALLED = ("arc-zonal-shift", "autoscaling", "ec2", "eks")
_FOR_CREDENTIALS = ("signin", "sso", "sso-oidc", "sts")
AWS_SERVICES = (*_CALLED, *_FOR_CREDENTIALS)
_UNUSED_FOLDERS = ("bin", "boto3/data", "kubernetes/aio")
_INSTALLERS_NOTES = ("direct_url.json", "RECORD")  # One names the source's folder, and the other what is now trimmed.


def install_package(source: Path, prefix: Path, site: Path, platform: Platform) -> None:
    """With the pip that comes with the prefix's Python, so that requirements are judged for that Python."""
    (pip,) = (prefix / interpreter.STANDARD_LIBRARY).glob("ensurepip/_bundled/pip-*.whl")
    options = ["--quiet", "--no-compile", "--only-binary=:all:", "--ignore-installed", "--root-user-action=ignore"]
    options += [f"--platform={tag}" for tag in platform.wheel_tags]
    command = [prefix / interpreter.PROGRAM, "-I", pip / "pip", "install", "--target", site, source]
    subprocess.run([*map(str, command), *options], check=True)


def trim(site: Path) -> None:
    services = [each for each in (site / "botocore" / "data").iterdir() if each.is_dir()]
    unused = [each for each in services if each.name not in AWS_SERVICES]
    for folder in [*unused, *(found for name in _UNUSED_FOLDERS for found in site.glob(name))]:
        shutil.rmtree(folder)
    for name in _INSTALLERS_NOTES:
        for note in site.glob(f"*.dist-info/{name}"):
            note.unlink()
