"""What lint demands of a scenario's NodePools, and how their pods are fenced."""

import fcntl

import pytest
import yaml

from kubectl_sched.engine.execute import turn_to_run
from kubectl_sched.engine.loader import load_scenario
from kubectl_sched.engine.render import Renderer
from kubectl_sched.engine.rights import Right, needed_rights
from kubectl_sched.errors import InputError
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.node_set import NodeSet, Origin
from kubectl_sched.run.context import RunContext
from kubectl_sched.settings import Settings

POD = {"pod": "app"}


def pool(**spec):
    return {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "own"}, "spec": spec}


BOUNDED = pool(limits={"cpu": 2})


def load(folder, *steps, add_ons=("karpenter",)):
    steps = [*steps, {"expect": {"object": "nodeclaim", "count": 1}}]
    path = folder / "scenario.yaml"
    path.write_text(yaml.safe_dump({"claim": "It holds.", "requires": {"addOns": list(add_ons)}, "steps": steps}))
    return load_scenario(path)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([{"apply": pool()}], "needs spec.limits.cpu"),
        ([{"apply": pool(limits={"nvidia.com/gpu": 1})}], "needs spec.limits.cpu"),
        ([{"apply": pool(replicas=2)}], "needs spec.limits.nodes"),
        ([{"apply": BOUNDED}, {"patch": pool(limits=None)}], "needs spec.limits.cpu"),
        ([{"apply": pool(limits={"cpu": 2}, template={"spec": {"nodeClassRef": {}}})}], "leave nodeClassRef out"),
        ([{"apply": [POD, BOUNDED]}], "no earlier step applies a NodePool"),
        ([{"apply": BOUNDED}, {"node": {"remove": "nodepool/own"}}], "only Karpenter adds and removes"),
        ([{"apply": BOUNDED}, {"node": {"name": "nodepool/other", "cordon": True}}], "no earlier step applies"),
        ([{"apply": [BOUNDED, POD]}, {"drain": {"nodeOf": "pod/app", "outcome": "drained"}}], "Karpenter's to drain"),
    ],
)
def test_lint_refuses(tmp_path, steps, words):
    with pytest.raises(InputError, match=words):
        load(tmp_path, *steps)


def test_a_pool_needs_the_add_on(tmp_path):
    with pytest.raises(InputError, match="addOns: karpenter"):
        load(tmp_path, {"apply": BOUNDED}, add_ons=())


TEMPLATE = {"metadata": {"labels": {"revision": "two"}}}


@pytest.mark.parametrize(
    ("second_write", "allow_scale_up", "is_alone"),
    [
        ({"patch": {"kind": "NodePool", "metadata": {"name": "own"}, "spec": {"template": TEMPLATE}}}, True, True),
        ({"apply": pool(limits={"cpu": 2}, template=TEMPLATE)}, True, True),
        ({"apply": pool(limits={"cpu": 2}, template=TEMPLATE) | {"metadata": {"name": "other"}}}, True, False),
        ({"patch": pool(limits={"cpu": 4})}, True, False),
        ({"patch": pool(template=TEMPLATE)}, False, False),
    ],
)
def test_a_scenario_that_may_cause_drift_runs_alone(tmp_path, second_write, allow_scale_up, is_alone):
    first = pool(limits={"cpu": 2}, template={"metadata": {"labels": {"revision": "one"}}})
    scenario = load(tmp_path, {"apply": [first, POD]}, second_write)
    run = RunContext.create(tmp_path, Settings(allow_scale_up=allow_scale_up))

    with turn_to_run(run, scenario):
        assert can_share(tmp_path / "cluster.lock") != is_alone


def can_share(path):
    with path.open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_rights_on_pools_come_only_with_leave_to_scale_up(tmp_path):
    scenarios, right = [load(tmp_path, {"apply": [BOUNDED, POD]})], Right("karpenter.sh", "nodepools", "create")
    assert right not in needed_rights(scenarios, Settings())
    assert right in needed_rights(scenarios, Settings(allow_scale_up=True))


def test_pods_are_fenced_by_label_since_karpenter_ignores_match_fields(tmp_path):
    fleet, labels = NodeSet({}, {}, Origin.REAL), {marks.RUN: "run", marks.SCENARIO: "abc"}
    renderer = Renderer(Settings(), fleet, labels, {"namespace": "own"}, "pause")
    renderer.provisions = True
    spec = renderer.render(load(tmp_path, {"apply": [BOUNDED, POD]}).created[1], namespaced=True)["spec"]
    assert spec["nodeSelector"] == {marks.POOL: "abc"}
    assert [(each["key"], each["value"]) for each in spec["tolerations"]] == [(marks.SCENARIO, "abc")]
    assert "affinity" not in spec
