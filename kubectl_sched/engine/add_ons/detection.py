"""Whether an add-on is installed, and at which version."""

import re

from kubectl_sched.kube.listing import list_if_permitted
from kubectl_sched.outcomes import Skip
from kubectl_sched.rules import kinds
from kubectl_sched.rules.images import images_running
from kubectl_sched.rules.objects import Json, name_of, namespace_of
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.add_ons import ADD_ONS
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.versions import in_range


def installation_of(run: RunContext, name: str) -> Json:
    """Empty if it is absent. A controller outside the cluster, as Auto Mode's is, has no version to read."""
    return dict(run.shared(f"add-on-{name}", lambda: _detect(run, name)))


def _detect(run: RunContext, name: str) -> Json:
    add_on = ADD_ONS[name]
    if name == "descheduler":
        return {"version": ""} if run.settings.descheduler else {}
    api_version, _, kind = add_on.api.rpartition("/")
    if add_on.api and kind not in [each.name for each in run.client.served(api_version)]:
        return {}
    controllers = list_if_permitted(
        run.client, kinds.DEPLOYMENT, keep=lambda each: bool(images_running(each, add_on.image))
    )
    if not controllers and name == "autoscaler":
        # Simulated nodes can harm it, and every user who may make those may also list pods.
        controllers = list_if_permitted(
            run.client, kinds.POD, keep=lambda each: bool(images_running(each, add_on.image))
        )
    if not controllers:
        return {"version": ""} if add_on.api else {}
    version = re.search(
        r"\d+\.\d+(\.\d+)?",
        images_running(controllers[0], add_on.image)[0].partition("@")[0].rpartition("/")[2].partition(":")[2],
    )
    where = f"{namespace_of(controllers[0])}/{name_of(controllers[0])}"
    return {"version": version[0] if version else "", "deployment": where}


def require_add_ons(run: RunContext, scenario: Scenario) -> None:
    for name, wanted in scenario.file.requires.add_ons.items():
        title = ADD_ONS[name].title
        if not (found := installation_of(run, name)):
            how = "; give its program with --sandbox --descheduler FILE" if name == "descheduler" else ""
            raise Skip(f"needs {title}, which is not installed here{how}")
        if wanted and found["version"] and not in_range(found["version"], wanted):
            raise Skip(f"needs {title} {wanted}, and this is {found['version']}")
