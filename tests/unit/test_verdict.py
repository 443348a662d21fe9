import pytest

from kubectl_sched.diagnosis.scheduler_message import reasons_in, unexplained, with_claims_as_shortages

TAINT = "node(s) had untolerated taint(s)"
AFFINITY = "node(s) didn't match Pod's node affinity/selector"
OTHERS = "node(s) didn't satisfy plugin(s) [NodeAffinity]"
UNBOUND = "pod has unbound immediate PersistentVolumeClaims"


def message(body):
    preemption = "preemption: 0/9 nodes are available: 2 Insufficient memory, 7 Preemption is not helpful."
    return f"0/9 nodes are available: {body}. no new claims to deallocate, {preemption}"


@pytest.mark.parametrize(
    ("wording", "cause"),
    [
        (AFFINITY, "node-affinity"),
        (TAINT, "taint"),
        ("node(s) had untolerated taint {nvidia.com/gpu: present}", "taint"),
        ("node(s) were unschedulable", "cordoned"),
        ("node(s) didn't match pod affinity rules", "pod-affinity"),
        ("node(s) didn't match pod anti-affinity rules", "pod-anti-affinity"),
        ("node(s) didn't satisfy existing pods anti-affinity rules", "pod-anti-affinity"),
        ("node(s) didn't match pod topology spread constraints (missing required label)", "topology-spread"),
        ("node(s) didn't have free ports for the requested pod ports", "ports"),
        ("node(s) had volume node affinity conflict", "volume"),
        ("cannot allocate all claims", "claim"),
        ("Insufficient nvidia.com/mig-1g.5gb", "insufficient nvidia.com/mig-1g.5gb"),
        ("cannot fit resource", "claim"),
        ("node(s) didn't match Pod's required features", "features"),
        ("ebs.csi.aws.com CSI driver is not installed on the node", "volume"),
        ("node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use", "volume"),
        ("Too many pods", "insufficient pods"),
        ("node(s) displeased a custom plugin", None),
    ],
)
def test_causes_leave_out_other_nodes_and_preemption(wording, cause):
    assert [(each.nodes, each.cause) for each in reasons_in(message(f"2 {wording}, 7 {OTHERS}"))] == [(2, cause)]


@pytest.mark.parametrize(
    "note",
    [
        "deletion of ResourceClaim completed",
        "pod group preemption: not eligible",
        "preemption: found a potential placement for pod on node a, preempting 1 victims",
        "a later plugin's note: 1 node(s) were tried, 2 were not.",
    ],
)
def test_no_note_after_the_reasons_is_taken_for_one(note):
    reasons = reasons_in(f"0/3 nodes are available: 1 {TAINT}, 2 Insufficient nvidia.com/mig-1g.5gb. {note}")
    assert [(each.nodes, each.cause) for each in reasons] == [(1, "taint"), (2, "insufficient nvidia.com/mig-1g.5gb")]


def test_nodes_that_dra_leaves_short_are_counted_with_those_that_a_plugin_does():
    reasons = reasons_in(message(f"1 Insufficient nvidia.com/gpu, 1 cannot allocate all claims, 1 {TAINT}"))
    stated = ["taint", "insufficient nvidia.com/gpu"]
    assert unexplained(reasons, stated, 3)
    assert not unexplained(with_claims_as_shortages(reasons, ["nvidia.com/gpu"]), stated, 3)
    assert with_claims_as_shortages(reasons, []) == reasons


@pytest.mark.parametrize(
    ("text", "cause"), [(message(UNBOUND), "volume"), ("no nodes available to schedule pods", "no-node")]
)
def test_a_refusal_before_any_node_has_no_count(text, cause):
    assert [(each.nodes, each.cause) for each in reasons_in(text)] == [(None, cause)]


@pytest.mark.parametrize(
    ("body", "stated", "gap"),
    [
        (f"3 {TAINT}, 6 {OTHERS}", ["taint"], ""),
        (f"1 {AFFINITY}, 2 {TAINT}", ["taint", "node-affinity"], ""),
        ("3 Insufficient cpu, 1 Insufficient memory", ["insufficient cpu"], ""),
        (UNBOUND, ["volume"], ""),
        (UNBOUND, ["taint"], "refused for volume"),
        (f"3 {TAINT}, 6 {OTHERS}", ["node-affinity"], "refused for taint on 3"),
        (f"1 {AFFINITY}, 2 {TAINT}", ["taint"], "refused for node-affinity on 1"),
        ("2 Insufficient cpu, 1 Insufficient memory", ["insufficient cpu"], "refused for insufficient memory on 1"),
        (f"9 {TAINT}", ["taint"], f"'{TAINT}' counts 9 nodes, but the pod could use only 3"),
        (f"2 {TAINT}", ["taint"], "the scheduler's message accounts for only 2 of 3 nodes"),
        (f"9 {OTHERS}", ["node-affinity"], "the scheduler's message accounts for only 0 of 3 nodes"),
        ("3 new words", ["taint"], "unrecognised reason 'new words'"),
    ],
)
def test_each_of_three_nodes_needs_a_stated_cause(body, stated, gap):
    assert unexplained(reasons_in(message(body)), stated, 3) == gap
