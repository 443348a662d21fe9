"""actionlint and shellcheck, fetched from conda-forge once."""

import asyncio
import re
from pathlib import Path

import rattler

from ci.pipeline_check import files
from ci.pipeline_check.tally import Tally, run
from kubectl_sched.sandbox.binaries import cache_folder

_LINTERS = ("actionlint", "shellcheck")
# Earlier majors run on Node 20, which GitHub has retired. actionlint does not know that.
_FIRST_ON_NODE_24 = {
    "actions/cache": 5,
    "actions/checkout": 5,
    "actions/download-artifact": 7,
    "actions/setup-python": 6,
    "actions/upload-artifact": 6,
    "aws-actions/configure-aws-credentials": 6,
    "docker/build-push-action": 7,
    "docker/login-action": 4,
    "docker/setup-buildx-action": 4,
    "docker/setup-qemu-action": 4,
    "softprops/action-gh-release": 3,
}


def _is_retired(action: str) -> bool:
    found = re.match(r"([^/]+/[^/@]+)[^@]*@v(\d+)", action)
    return found is not None and int(found[2]) < _FIRST_ON_NODE_24.get(found[1], 0)


async def _install(prefix: Path) -> None:
    gateway = rattler.Gateway(cache_dir=prefix / "index")
    records = await rattler.solve(
        ["conda-forge"], list(_LINTERS), gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, cache_dir=prefix / "packages", show_progress=False)


def lint(tally: Tally) -> None:
    prefix = cache_folder() / "linters"
    actionlint, shellcheck = (prefix / "bin" / name for name in _LINTERS)
    if not (actionlint.exists() and shellcheck.exists()):
        asyncio.run(_install(prefix))
    for workflow in files.WORKFLOWS + files.OWN_WORKFLOWS:
        tally.exited(f"actionlint: {workflow.name}", run(actionlint, "-shellcheck", shellcheck, workflow), 0)
        retired = sorted(filter(_is_retired, files.actions_in(workflow)))
        tally.check(f"no action is known to need Node 20: {workflow.name}", not retired, ", ".join(retired))
    scripts = {
        "upgrade.sh": files.UPGRADE.read_text(encoding="utf-8"),
        "gitlab.yaml": files.gitlab_script("before_script", "script", "after_script"),
        "cronjob.yaml": files.cron_script(),
    }
    for name, script in scripts.items():
        tally.exited(f"shellcheck: {name}", run(shellcheck, "--shell=bash", "-", text=script), 0)
