"""Gets the Kubernetes on which a copy runs, and says so wherever it may not be the cluster's own."""

from kubectl_sched.commands.session import Session
from kubectl_sched.rules.versions import minor_of
from kubectl_sched.run.signals import stopping_on_signals
from kubectl_sched.sandbox.binaries import find_binaries
from kubectl_sched.sandbox.nearest import nearest_to_be_had
from kubectl_sched.settings import SUPPORTED_KUBERNETES, SandboxSpec

_COPY_NOTE = "copyNote"


def with_programs(session: Session, spec: SandboxSpec) -> SandboxSpec:
    """A version that the user chose is their question, so no other can answer it."""
    with stopping_on_signals(session.folder, at_once=True):
        if spec.binaries or spec.is_version_chosen or spec.fallback_cause:  # With a cause, it has been chosen already.
            find_binaries(spec)
            return spec
        return nearest_to_be_had(spec)


def versions_text(spec: SandboxSpec, running: str) -> str:
    differs = spec.cluster_version not in ("", minor_of(running))
    return f"Kubernetes {running} ({_whose(spec)} {spec.cluster_version})" if differs else f"Kubernetes {running}"


def note_version(session: Session, spec: SandboxSpec, running: str) -> list[str]:
    """Puts a sentence beside the report's verdict, and returns the clauses that each result must carry."""
    own, ran = spec.cluster_version, minor_of(running) or running
    if spec.is_version_chosen:
        if own not in ("", ran):
            session.report.cluster[_COPY_NOTE] = f"It ran Kubernetes {ran}, as you asked; {_whose(spec)} {own}."
        return []
    if own == ran and not spec.is_version_of_kubelets:
        return []
    if own == ran:
        clause = f"Kubernetes {ran} was assumed from the kubelets"
        sentence = f"It ran Kubernetes {ran}, as most kubelets do, since the dump does not state the server's version."
    elif own:
        clause = f"Kubernetes {ran} stood in for the cluster's {own}"
        sentence = f"It ran Kubernetes {ran}, but {_whose(spec)} {own}: {_why_another(spec)}."
    else:
        clause = f"Kubernetes {ran} was assumed"
        sentence = f"It ran Kubernetes {ran}, since the dump states no version; --kubernetes-version chooses one."
    session.report.cluster[_COPY_NOTE] = sentence
    return [clause]


def _whose(spec: SandboxSpec) -> str:
    return "most kubelets run" if spec.is_version_of_kubelets else "the cluster runs"


def _why_another(spec: SandboxSpec) -> str:
    if spec.binaries:
        return "--binaries decided the version"
    if spec.cluster_version not in SUPPORTED_KUBERNETES:
        return f"the sandbox supports {SUPPORTED_KUBERNETES[0]} to {SUPPORTED_KUBERNETES[-1]}"
    return spec.fallback_cause or f"that is what the cached programs for {spec.version} are"
