"""Why a control plane cannot be had."""

from kubectl_sched.errors import NoVerdictError


class UnavailableError(NoVerdictError):
    """A download failed, or there is nowhere to keep it."""


class NotPublishedError(UnavailableError):
    """The source answered, and lacks this version of Kubernetes. It may have another."""
