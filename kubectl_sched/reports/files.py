"""Writes a report so that the file is always whole: the old one, or the new one."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from kubectl_sched.errors import InputError, NoVerdictError


def is_stream(path: Path) -> bool:
    """/dev/stdout is one even when it is redirected to a file; a file in /dev/shm is not."""
    return path.exists() and (not path.is_file() or str(path.absolute().parent) in ("/dev", "/dev/fd"))


def check_writable(path: Path) -> None:
    try:
        with contextlib.suppress(FileNotFoundError):
            path.stat()  # exists() hides a loop of links
        if path.is_dir():
            raise InputError.at(path, None, "is a folder; name a file to write the report to")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError.at(path, None, "the report cannot be written: the file is read-only")
        if not is_stream(path):
            folder = next(parent for parent in path.resolve().parents if parent.exists())
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError.at(path, None, f"the report cannot be written: {error.strerror}") from None


def write_whole(path: Path, text: str) -> None:
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}.draft")
    try:
        if is_stream(path):
            with path.open("a", encoding="utf-8") as stream:
                stream.write(text)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("x", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        pass  # The reader has all that it wanted.
    except OSError as error:
        raise NoVerdictError(f"{path}: the report could not be written: {error.strerror}") from None
