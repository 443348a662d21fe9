"""`patch`: an apply whose manifests the linter has merged into the objects that they change."""

from kubectl_sched.engine.steps.apply import Apply


class Patch(Apply):
    """Merge patches for objects applied earlier."""

    name = "patch"


VERB = Patch()
