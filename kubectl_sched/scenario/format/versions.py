"""Ranges of Kubernetes versions."""

import operator
import re

from kubectl_sched.rules.versions import major_and_minor

_CLAUSE = re.compile(r"(>=|<=|==|=|>|<|)\s*v?(\d{1,3})\.(\d{1,3})[\s,]*")
_TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def checked_range(text: str) -> str:
    if not text or _CLAUSE.sub("", text):
        raise ValueError(f"'{text[:40]}' is not a version range; write it in quotes, like \">=1.31 <1.35\"")
    return text


def in_range(version: str, wanted: str) -> bool:
    """Compares minor versions, so that v1.33.4-eks-1a2b3c is 1.33."""
    return all(
        _TESTS.get(sign, operator.eq)(major_and_minor(version), (int(first), int(second)))
        for sign, first, second in _CLAUSE.findall(wanted)
    )
