"""The ways in which a scenario ends without passing. A set-up error is a NoVerdictError."""

from kubectl_sched.results import Circumstance


class Failure(Exception):
    """The cluster did not behave as claimed."""

    def __init__(self, expected: str, seen: str, *, in_other_words: bool = False) -> None:
        self.expected, self.seen = expected, seen
        self.in_other_words = in_other_words  # nothing is known to be wrong but the wording of Kubernetes' message
        self.timed_out_after = 0.0
        self.details: list[str] = []  # further lines for the whole message

    def __str__(self) -> str:
        return f"expected {self.expected}; saw {self.seen}"


class NotYet(Failure):
    """What a wait saw last. It becomes the failure when time is up, or at once if it is final."""

    def __init__(self, expected: str, seen: str, *, final: bool = False, in_other_words: bool = False) -> None:
        super().__init__(expected, seen, in_other_words=in_other_words)
        self.final = final


class Skip(Exception):
    """The scenario cannot be judged on this cluster."""

    def __init__(self, reason: str, *, circumstance: Circumstance = "") -> None:
        super().__init__(reason)
        self.circumstance = circumstance


class NeedsSimulation(Exception):
    """The cluster's own nodes cannot give a verdict, but simulated ones could."""

    def __init__(self, reason: str = "", *, circumstance: Circumstance = "") -> None:
        super().__init__(reason)
        self.circumstance = circumstance


class StaleChoice(Exception):
    """A chosen node no longer suits. No step has run yet, so choosing again repeats nothing."""


class Disturbed(Exception):
    """Someone else has upset the running scenario, in this way."""


class Interrupted(BaseException):
    """The user stopped the run. Like KeyboardInterrupt, it passes through handlers of errors."""
