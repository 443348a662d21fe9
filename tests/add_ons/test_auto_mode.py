"""Where EKS Auto Mode differs from the Karpenter that the lab runs."""

import copy
from pathlib import Path
from types import SimpleNamespace

import pytest

from kubectl_sched.engine.add_ons.karpenter import KARPENTER, is_from_karpenter
from kubectl_sched.engine.loader import load_scenario
from kubectl_sched.text import parse_duration

FILES = [path for path in (Path(__file__).parents[2] / "scenarios").rglob("*.yaml") if "NodePool" in path.read_text()]
AUTO_MODE = {"group": "eks.amazonaws.com", "kind": "NodeClass", "name": "default", "zones": []}


def as_sent(pool, node_class=AUTO_MODE):
    run = SimpleNamespace(shared=lambda *_: [node_class], settings=SimpleNamespace(node_class=None))
    sent = copy.deepcopy(pool)
    KARPENTER.confine(SimpleNamespace(run=run, labels={}, suffix="x"), sent)
    return sent["spec"]["template"]["spec"]


def test_no_node_of_a_scenario_may_live_longer_than_21_days():
    sent = [(path.name, as_sent(pool)) for path in FILES for pool in load_scenario(path).pools]

    assert len(sent) > 10
    for name, spec in sent:
        lifetime = parse_duration(spec["expireAfter"]) + parse_duration(spec["terminationGracePeriod"])
        assert lifetime <= 21 * 24 * 3600, name


def test_another_provider_keeps_its_own_expiry():
    pool = {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "spec": {}}

    assert "expireAfter" not in as_sent(pool, AUTO_MODE | {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass"})


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ({"source": {"component": "karpenter"}}, True),
        ({"source": {"component": "eks-auto-mode/compute"}}, True),
        ({"source": {}, "reportingComponent": "eks-auto-mode/compute"}, True),
        ({"source": {}, "reportingComponent": "default-scheduler"}, False),
    ],
)
def test_karpenters_events_are_known_under_both_names(event, expected):
    assert is_from_karpenter(event) is expected
