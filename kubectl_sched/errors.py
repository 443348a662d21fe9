"""The errors that a user sees as a message and an exit code, never as a traceback."""

from kubectl_sched.text import unbroken


class UserFacingError(Exception):
    exit_code: int


class InputError(UserFacingError):
    """Bad usage or a bad file. Nothing was created."""

    exit_code = 2

    @classmethod
    def at(cls, path: object, line: int | None, cause: str) -> "InputError":
        return cls(unbroken(f"{path}:{line}: {cause}" if line else f"{path}: {cause}"))

    @classmethod
    def of_all(cls, errors: "list[InputError]") -> "InputError":
        return cls("\n".join(dict.fromkeys(map(str, errors))))


class NoVerdictError(UserFacingError):
    """The cluster or the sandbox could not be used, so nothing is known about its scheduling."""

    exit_code = 3


class NothingToCheck(Exception):
    """A read-only check is skipped, for this reason."""
