"""A pod whose kubelet reports its size as a whole."""

from fractions import Fraction

import pytest

from kubectl_sched.rules.pods import held_by


def cpu(amount):
    return {"resources": {"requests": {"cpu": amount}}}


@pytest.mark.parametrize(
    ("spec", "granted", "has", "reason", "held"),
    [
        (cpu("1"), "1", "3", None, 3),
        (cpu("1"), "4", "3", None, 4),
        (cpu("5"), "2", "2", "Deferred", 5),
        (cpu("9"), "2", "2", "Infeasible", 2),
        (cpu("1") | {"overhead": {"cpu": "1"}}, "1", "3", None, 4),
        ({"containers": [cpu("3"), cpu("2")]}, "4", "4", "Deferred", 5),
    ],
)
def test_it_holds_the_greatest_size_that_was_not_refused(spec, granted, has, reason, held):
    conditions = [{"type": "PodResizePending", "status": "True", "reason": reason}] if reason else []
    status = cpu(has) | {"allocatedResources": {"cpu": granted}, "conditions": conditions}

    assert held_by({"spec": spec, "status": status}) == {"cpu": Fraction(held), "pods": 1}
