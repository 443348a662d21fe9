"""The kind of machine that the programs are for."""

import platform
from typing import NamedTuple, Self

_GO_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_CONDA_SUBDIRS = {
    "linux-amd64": "linux-64",
    "linux-arm64": "linux-aarch64",
    "darwin-amd64": "osx-64",
    "darwin-arm64": "osx-arm64",
}


class Platform(NamedTuple):
    """In Go's words, as the makers name their releases."""

    os: str
    arch: str

    @classmethod
    def current(cls) -> Self:
        return cls(platform.system().lower(), _GO_ARCHITECTURES.get(platform.machine(), platform.machine()))

    @property
    def conda_subdir(self) -> str:
        return _CONDA_SUBDIRS.get(str(self), str(self))

    def __str__(self) -> str:
        return f"{self.os}-{self.arch}"
