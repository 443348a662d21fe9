"""`apply` and `patch`. By now a patch has been merged into the whole manifest."""

from kubectl_sched.engine.context import Applied, ScenarioContext
from kubectl_sched.engine.judging.refusals import check_refusal
from kubectl_sched.engine.judging.settle import refused_by_cluster
from kubectl_sched.engine.probing.admission import await_admission
from kubectl_sched.kube.client import ApiError, Reply
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules.objects import Json, merge_diff, namespace_of, reference_to
from kubectl_sched.scenario.format.step import Step


def apply(context: ScenarioContext, step: Step) -> None:
    for manifest in step.manifests:
        context.run.check_stop()
        reference = reference_to(manifest)
        try:
            # What must be rejected goes as a dry run, so that nothing exists if it is not.
            reply = _write(context, manifest, dry_run=bool(step.rejected))
        except ApiError as error:
            if not step.rejected:
                raise refused_by_cluster(context, reference, error.message) from None
            check_refusal(context, reference, error, step.rejected)
            continue
        if step.rejected:
            check_refusal(context, reference, None, step.rejected)
        if step.warning and not any(step.warning in warning for warning in reply.warnings):
            seen = "; ".join(reply.warnings) or "no warning"
            raise Failure(f"a warning about {reference} with '{step.warning}'", seen)
        await_admission(context, reply.body)
        for support in context.supports:
            support.await_written(context, reply.body)


def _write(context: ScenarioContext, manifest: Json, *, dry_run: bool) -> Reply:
    namespaced = context.client.kind_of(manifest).namespaced
    obj = context.renderer.render(manifest, namespaced=namespaced)
    if not namespaced:
        obj["metadata"]["ownerReferences"] = context.owner
    for support in context.supports:
        support.confine(context, obj)
    key = (reference_to(manifest), namespace_of(obj))
    if earlier := context.applied.get(key):
        context.has_changed_objects = True
        reply = context.client.patch(obj, merge_diff(earlier.sent, obj), dry_run=dry_run)
    else:
        context.attempted += [] if dry_run else [obj]
        reply = context.client.create(obj, dry_run=dry_run)
    if not dry_run:
        context.applied[key] = Applied(obj, reply.body)
    return reply
