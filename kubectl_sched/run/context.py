"""What all the processes of one run share, through a private folder."""

import contextlib
import fcntl
import json
import os
import secrets
import threading
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from kubectl_sched.kube.client import Client
from kubectl_sched.nodes.inventory import CurrentNodes, take_inventory
from kubectl_sched.outcomes import Interrupted
from kubectl_sched.rules.objects import Json
from kubectl_sched.run.liveness import machine_identity
from kubectl_sched.settings import Settings


class RunContext:
    def __init__(self, folder: Path) -> None:
        self.folder = self.stop_folder = folder
        saved = json.loads((folder / "run.json").read_text())
        self.id: str = saved["id"]
        self.owner: str = saved["owner"]
        self.settings = Settings.from_dict(saved["settings"])
        self._finding: dict[str, threading.Lock] = {}

    @classmethod
    def create(cls, folder: Path, settings: Settings) -> "RunContext":
        owner = f"{os.getpid()} {machine_identity()}"
        saved = {"id": secrets.token_hex(4), "owner": owner, "settings": settings.to_dict()}
        (folder / "run.json").write_text(json.dumps(saved))
        return cls(folder)

    @property
    def among_tenants(self) -> bool:
        return self.settings.sandbox is None

    @cached_property
    def client(self) -> Client:
        return Client(self.settings.connection)

    @cached_property
    def version(self) -> str:
        return str(self.shared("version", self.client.connect))

    @cached_property
    def inventory(self) -> list[Json]:
        """The nodes when the run began."""
        return list(self.shared("inventory", lambda: take_inventory(self.client))) if self.among_tenants else []

    @cached_property
    def current_nodes(self) -> CurrentNodes:
        return CurrentNodes(self.client)

    def shared(self, name: str, find_out: Callable[[], Any]) -> Any:
        """A fact that only the first scenario to need it asks the cluster for."""
        path = self.folder / f"{name}.json"
        with self._finding.setdefault(name, threading.Lock()):
            if not path.exists():
                value = find_out()
                draft = path.with_suffix(f".{os.getpid()}")
                draft.write_text(json.dumps(value))
                draft.replace(path)
        return json.loads(path.read_text())

    def recall(self, name: str) -> Any:
        """A shared fact, or None if no process has needed it."""
        return self.shared(name, lambda: None) if (self.folder / f"{name}.json").exists() else None

    def connect(self) -> None:
        """Raises unless the cluster answers."""
        self.shared("version", self.client.connect)

    def note_writing(self) -> None:
        (self.folder / "has-written").touch()

    @property
    def has_written(self) -> bool:
        return (self.folder / "has-written").exists()

    def check_stop(self) -> None:
        if stop_signal(self.stop_folder):
            raise Interrupted

    @contextlib.contextmanager
    def lock(self, name: str, *, alone: bool) -> Iterator[None]:
        """The turnstile keeps a stream of sharers from starving one who must be alone."""
        with (self.folder / f"{name}.lock").open("w") as room:
            with (self.folder / f"{name}.turnstile").open("w") as turnstile:
                fcntl.flock(turnstile, fcntl.LOCK_EX)
                fcntl.flock(room, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
            yield


def request_stop(folder: Path, signal_number: int) -> None:
    with contextlib.suppress(OSError):
        (folder / "stop").symlink_to(str(signal_number))


def stop_signal(folder: Path) -> int | None:
    """A symbolic link, because it appears with its content in one step and the first one stays."""
    try:
        return int((folder / "stop").readlink().name)
    except OSError:
        return None
