"""The probes of observe/probes.py, fenced and made harmless like the scenario's own pods."""

import contextlib
from collections.abc import Iterator

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.settle import refused_by_cluster
from kubectl_sched.kube.client import ApiError
from kubectl_sched.observe.probes import probe_manifest, verdict_on
from kubectl_sched.rules.objects import Json


def probe_pod(context: ScenarioContext, role: str, spec: Json) -> Json:
    return context.renderer.render(probe_manifest(role, spec), namespaced=True)


@contextlib.contextmanager
def explaining_refusal(context: ScenarioContext) -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        raise refused_by_cluster(context, "a pod that the verdict needs as evidence", error.message) from None


def ask_scheduler(context: ScenarioContext, manifest: Json) -> Json:
    with explaining_refusal(context):
        return verdict_on(context, context.renderer.render(manifest, namespaced=True))
