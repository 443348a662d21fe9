"""Reads the version that a server, a kubelet or an image's tag states."""

import re

_MAJOR_AND_MINOR = re.compile(r"(?<![0-9.])([0-9]{1,9})\.([0-9]{1,9})(?![0-9])")


def major_and_minor(version: str) -> tuple[int, ...]:
    """(1, 33) for v1.33.4-eks-1a2b3c, and empty for text that states no version."""
    found = _MAJOR_AND_MINOR.search(version)
    return (int(found[1]), int(found[2])) if found else ()


def minor_number(version: str) -> int | None:
    """33 for v1.33.4-eks-1a2b3c, and None for what is no version of Kubernetes."""
    numbers = major_and_minor(version)
    return numbers[1] if numbers[:1] == (1,) else None


def minor_of(version: str) -> str:
    """1.33 for v1.33.4-eks-1a2b3c, or nothing."""
    number = minor_number(version)
    return "" if number is None else f"1.{number}"
