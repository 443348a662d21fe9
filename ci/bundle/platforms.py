"""The machines that a bundle is built for."""

from typing import NamedTuple

from kubectl_sched import __version__


class Platform(NamedTuple):
    os: str  # as krew and Go name them
    arch: str
    wheel_tags: tuple[str, ...]  # Left to itself, pip takes wheels that need a system as new as the builder's.

    @property
    def archive_name(self) -> str:
        return f"kubectl-sched-{__version__}-{self.os}-{self.arch}.tar.gz"


def _up_to_glibc_2_28(machine: str) -> tuple[str, ...]:
    return (*(f"manylinux_2_{minor}_{machine}" for minor in range(28, 16, -1)), f"manylinux2014_{machine}")


# By conda's name for each.
PLATFORMS = {
    "linux-64": Platform("linux", "amd64", _up_to_glibc_2_28("x86_64")),
    "linux-aarch64": Platform("linux", "arm64", _up_to_glibc_2_28("aarch64")),
    "osx-arm64": Platform("darwin", "arm64", ("macosx_14_0_arm64",)),
}
