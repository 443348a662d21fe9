"""Tenants, replaced nodes, slow kubelets and passing refusals. None of them makes a run exit 1."""

import contextlib
import itertools
import json

import pytest
from servers import faulty_proxy, pod_webhook

from ci.support.command import sched, verify
from ci.support.ordinary import SlowKubelets
from ci.support.staging import GPU_LABELS, GPU_TAINT, eventually, node, staged, tenant
from kubectl_sched.kube.informer import Informer
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import name_of, namespace_of
from kubectl_sched.rules.pods import node_of, state_of

GPU = "nvidia.com/gpu"
HOLDS_A_GPU = f"""
claim: A pod keeps its GPU.
nodes: {{gpu: {{taints: {GPU_TAINT}, devices: {{{GPU}: 1}}}}}}
steps:
  - apply: {{pod: train, limits: {{{GPU}: 1}}, tolerations: [{{key: {GPU}, operator: Exists}}]}}
  - expect: {{pods: pod/train, running: 1, for: 2s}}
"""
RUNS = """
claim: A pod runs.
nodes: {general: {}}
steps:
  - apply: {pod: web}
  - expect: {pods: pod/web, running: 1, for: 2s}
"""
ROLLS = """
claim: Pods start one after the other.
nodes: {general: {}}
steps:
  - apply: {statefulset: db, replicas: 4}
  - expect: {pods: statefulset/db, running: 4}
"""
NUMBERS = itertools.count()


def general_node():
    return node(f"general-{next(NUMBERS)}")


def gpu_node():
    return node(f"gpu-{next(NUMBERS)}", None, GPU_LABELS, [GPU_TAINT], **{GPU: "1"})


@pytest.fixture(scope="module")
def plane():
    with staged([], kubelets=SlowKubelets) as cluster:
        yield cluster


@pytest.fixture
def cluster(plane):
    plane.add_nodes([general_node(), general_node(), gpu_node(), gpu_node()])
    yield plane
    plane.playground.seconds_to_start = lambda: 0.0
    plane.client.delete_all(kinds.POD, "default", force=True)
    for each in plane.client.list_all(kinds.NODE):
        plane.client.delete(each)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / f"{name}.yaml").write_text(text)
        return tmp_path / f"{name}.yaml"

    return write


@contextlib.contextmanager
def upsetting(cluster, acts):
    """Does each act to the first running pod of one more attempt. Yields the namespaces of all the attempts."""
    attempts = []

    def notice(pod, gone):
        if state_of(pod) == "running" and namespace_of(pod) not in (*attempts, "default"):
            attempts.append(namespace_of(pod))
            if len(attempts) <= len(acts):
                acts[len(attempts) - 1](cluster, pod)

    with contextlib.closing(Informer(cluster.client, kinds.POD, notice)):
        yield attempts


def take_gpu(cluster, node_name):
    wishes = {"nodeSelector": {"kubernetes.io/hostname": node_name}, "tolerations": [{"operator": "Exists"}]}
    return cluster.client.create(tenant(pod=f"trainer-{next(NUMBERS)}", limits={GPU: 1}, **wishes)).body


def preempt(cluster, pod):
    take_gpu(cluster, node_of(pod))


def evict(cluster, pod):
    cluster.client.evict(pod)


def delete(cluster, pod):
    cluster.client.delete(pod)


def test_a_preempted_scenario_starts_again_on_another_node(cluster, write):
    with upsetting(cluster, [preempt]) as attempts:
        ran = verify(write("holds", HOLDS_A_GPU), KUBECONFIG=cluster.kubeconfig)

    assert ran.code == 0, ran.output
    assert len(attempts) == 2
    for text in (ran.output, ran.cases["holds"].output):
        assert "started again, because pod train on gpu-" in text
        assert "was preempted by someone else's pod" in text


def test_a_second_disturbance_is_an_error_and_no_regression(cluster, write, tmp_path):
    runs, baseline = write("runs", RUNS), tmp_path / "baseline.json"
    verify(runs, "--json", baseline, KUBECONFIG=cluster.kubeconfig)

    with upsetting(cluster, [evict, delete]) as attempts:
        ran = verify(runs, "--baseline", baseline, KUBECONFIG=cluster.kubeconfig)

    assert (ran.code, ran.cases["runs"].outcome, len(attempts)) == (3, "error", 2)
    assert "was evicted by someone else" in ran.cases["runs"].text
    assert "was deleted by someone else" in ran.cases["runs"].text


def test_someone_elses_eviction_is_no_evidence_for_a_claim(cluster, write):
    claim = write("evicted", RUNS.replace("running: 1, for: 2s}", "evicted: 1}\n    timeout: 3s"))

    with upsetting(cluster, [evict]):
        ran = verify(claim, KUBECONFIG=cluster.kubeconfig)

    assert (ran.code, ran.cases["evicted"].outcome) == (1, "failed")


def test_a_failure_with_no_disturbance_runs_once(cluster, write):
    with upsetting(cluster, []) as attempts:
        ran = verify(write("wrong", RUNS.replace("running: 1", "running: 2")), KUBECONFIG=cluster.kubeconfig)

    assert (ran.code, len(attempts)) == (1, 1)


def test_a_node_that_goes_while_its_pod_starts_is_a_disturbance(cluster, write):
    def lose_node():
        cluster.playground.seconds_to_start = lambda: 0.0
        cluster.client.delete(node(node_of(cluster.client.list_all(kinds.POD, labels="app=web")[0])))
        return 600.0

    cluster.playground.seconds_to_start = lose_node
    ran = verify(write("runs", RUNS), KUBECONFIG=cluster.kubeconfig)

    assert ran.code == 0, ran.output
    assert "left the cluster" in ran.cases["runs"].output


def test_a_tenant_that_frees_a_gpu_which_the_scenario_counted_as_taken(cluster, write):
    for each in cluster.client.list_all(kinds.NODE, labels="workload-class"):
        cluster.client.delete(each)
    cluster.add_nodes([node("gpu-pair", None, GPU_LABELS, [GPU_TAINT], **{GPU: "2"})])
    holder = take_gpu(cluster, "gpu-pair")
    eventually(lambda: state_of(cluster.client.find(kinds.POD, name_of(holder), "default")) == "running")
    text = HOLDS_A_GPU.replace("pod: train", "deployment: train, replicas: 2").replace("pod/train", "deployment/train")
    text = text.replace("for: 2s", f"pending: 1, because: insufficient {GPU}, for: 2s")

    with upsetting(cluster, [lambda cluster, pod: cluster.client.delete(holder, force=True)]):
        ran = verify(write("exact", text), KUBECONFIG=cluster.kubeconfig)

    assert (ran.code, ran.cases["exact"].outcome) == (3, "skipped")
    assert f"pod default/{name_of(holder)} left the node gpu-pair with 2 {GPU} free" in ran.cases["exact"].text


def test_later_scenarios_use_the_nodes_that_replaced_the_first_ones(cluster, write, tmp_path):
    files = [write("a-first", HOLDS_A_GPU), write("b-second", RUNS)]

    def replace_idle_nodes(cluster, pod):
        for each in cluster.client.list_all(kinds.NODE, labels="!workload-class"):
            cluster.client.delete(each)
        cluster.add_nodes([general_node(), general_node()])

    with upsetting(cluster, [replace_idle_nodes]):
        ran = verify(*files, "--jobs", 1, "--strict", KUBECONFIG=cluster.kubeconfig)

    assert ran.code == 0, ran.output
    assert "started again" not in ran.output


def test_a_full_pool_is_no_regression_and_a_vanished_one_still_is(cluster, write, tmp_path):
    baseline, full = tmp_path / "baseline.json", tmp_path / "full.json"
    arguments = [write("holds", HOLDS_A_GPU), write("runs", RUNS), "--kubeconfig", cluster.kubeconfig]
    verify(*arguments, "--json", baseline)
    pool = cluster.client.list_all(kinds.NODE, labels="workload-class")
    for each in pool:
        take_gpu(cluster, name_of(each))
    eventually(lambda: all(map(node_of, cluster.client.list_all(kinds.POD, "default"))))

    when_full = verify(*arguments, "--baseline", baseline, "--json", full)
    for each in pool:
        cluster.client.delete(each)
    # The run on the full pool has become the baseline, and must not have forgotten the pass.
    when_gone = verify(*arguments, "--baseline", full, "--timeout", "3s")

    assert (when_full.code, when_full.cases["holds"].outcome) == (0, "skipped")
    assert f"2 with no free {GPU}" in when_full.cases["holds"].text
    assert json.loads(full.read_text())["results"][0]["circumstance"] == "full"
    assert sched("compare", baseline, full).code == 0
    assert (when_gone.code, when_gone.cases["holds"].outcome) == (1, "failed")


def test_a_scenario_that_passed_before_waits_for_a_replacement_node(cluster, write, tmp_path):
    baseline, runs, lists = tmp_path / "baseline.json", write("runs", RUNS.replace(", for: 2s", "")), []
    verify(runs, "--json", baseline, KUBECONFIG=cluster.kubeconfig)
    for each in cluster.client.list_all(kinds.NODE, labels="!workload-class"):
        cluster.client.delete(each)

    def launch_late(method, path, reply):
        if path.startswith("/api/v1/nodes?"):
            lists.append(path)
            if len(lists) == 4:
                cluster.add_nodes([general_node()])

    with faulty_proxy(cluster, tmp_path, after=launch_late) as kubeconfig:
        ran = verify(runs, "--baseline", baseline, KUBECONFIG=kubeconfig)

    assert ran.code == 0, ran.output


def test_a_wait_goes_on_while_it_makes_progress_unless_the_step_has_its_own_limit(cluster, write):
    cluster.playground.seconds_to_start = lambda: 2.0
    files = [write("rolls", ROLLS), write("in-time", ROLLS + "    timeout: 5s\n")]

    ran = verify(*files, "--timeout", "5s", KUBECONFIG=cluster.kubeconfig)

    assert ran.named("passed") == {"rolls"}, ran.output
    assert "after waiting 5s" in ran.cases["in-time"].text


def test_a_creation_is_repeated_after_the_passing_refusal_of_eks(cluster, write):
    first_seen, refusal = {}, "Failed to get Matching SGP for Pods, rejecting event"

    def review(request):
        """A bare pod is refused twice, and a controller's for long enough that its workload seems at rest."""
        owned = bool(request["object"]["metadata"].get("ownerReferences"))
        tries = first_seen.setdefault((request["namespace"], owned, request["dryRun"]), itertools.count())
        is_refused = request["namespace"] == "default" or next(tries) < (11 if owned else 2)
        return {"allowed": not is_refused, "status": {"message": refusal}}

    def is_refusing():
        path, pod = "/api/v1/namespaces/default/pods?dryRun=All", json.dumps(tenant(pod="probe")).encode()
        answer = cluster.client.transport.send("POST", path, pod, "application/json", timeout=None, stream=False)
        return refusal.encode() in answer.data

    with pod_webhook(cluster, "mpod.vpc.k8s.aws", review):
        eventually(is_refusing)
        ran = verify(write("runs", RUNS), write("rolls", ROLLS), KUBECONFIG=cluster.kubeconfig)

    assert ran.code == 0, ran.output
