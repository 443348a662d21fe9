import pytest

from kubectl_sched.rules.selectors import REQUIRED
from kubectl_sched.scenario.format.versions import in_range
from kubectl_sched.scenario.runs_on import runs_on

DRAIN = "drain: {node: general-0, outcome: drained}"


def applied(api_version, kind, rest=""):
    return f"apply: {{apiVersion: {api_version}, kind: {kind}, metadata: {{name: x}}, {rest}}}"


def pod(fields):
    return f"apply: {{pod: a, {fields}}}"


def affine(fields):
    return pod(f"affinity: {{podAffinity: {{{REQUIRED}: [{{topologyKey: z, {fields}}}]}}}}")


OWN_CLASS = applied("storage.k8s.io/v1", "StorageClass", "provisioner: kubernetes.io/no-provisioner")


@pytest.mark.parametrize(
    "steps",
    [
        ["apply: [{deployment: web}, {pdb: web, minAvailable: 1}]", DRAIN],
        [affine("namespaces: ['${namespace.other}']")],
        [applied("v1", "Service", "spec: {type: ClusterIP}")],
        ["{apply: {pod: a, priorityClassName: high}, rejected: true}"],
    ],
)
def test_any_nodes_will_do(scenario, steps):
    assert runs_on(scenario(*steps)).word == "any"


@pytest.mark.parametrize(
    ("steps", "group", "reason"),
    [
        ([], "capacity: {cpu: 1}", "exact size"),
        ([], "later: true", "adds a node"),
        (["apply: {daemonset: d}"], "devices: {a/b: 1}, devicePlugin: d", "what a node advertises"),
        (["node: {name: general, ready: false}"], "count: 3", "changes a node"),
        (["pod: {fail: app=web}"], "", "directs the kubelet"),
        ([DRAIN, "expect: {pods: app=web, nodes: general}"], "", "placement after a drain"),
        ([OWN_CLASS, applied("v1", "PersistentVolume", "spec: {storageClassName: x}")], "", "no real node has"),
        ([pod("priorityClassName: high")], "", "sets a priority"),
        (["apply: {pod: a}", "patch: {pod: a, priority: 5}"], "", "sets a priority"),
        ([pod("nodeName: '${node.general-0}'")], "", "bypasses the scheduler"),
        ([applied("node.k8s.io/v1", "RuntimeClass"), pod("runtimeClassName: x")], "", "RuntimeClass"),
    ],
)
def test_simulated_nodes(scenario, steps, group, reason):
    needs = runs_on(scenario(*steps, nodes=f"{{general: {{{group}}}}}"))
    assert needs.word == "simulated"
    assert reason in needs.simulation


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("node: {name: general, ready: Unknown}", "more than 3 nodes unready"),
        (affine("namespaces: [default]"), "reaches other namespaces"),
        (affine("namespaceSelector: {}"), "reaches other namespaces"),
        (pod("topologySpreadConstraints: [{nodeAffinityPolicy: Ignore}]"), "nodes that are not its own"),
        (pod("priorityClassName: system-node-critical"), "system priority class"),
        ("apply: {priorityClass: p, value: 1, globalDefault: true}", "default PriorityClass"),
        (applied("apiextensions.k8s.io/v1", "CustomResourceDefinition"), "effects are not known"),
        (applied("example.com/v1", "Deployment"), "effects are not known"),
        (applied("v1", "Service", "spec: {type: LoadBalancer}"), "reachable from outside"),
        (applied("storage.k8s.io/v1", "StorageClass", "provisioner: ebs.csi.aws.com"), "real volumes"),
        (applied("resource.k8s.io/v1", "DeviceClass", "spec: {extendedResourceName: a/b}"), "takes over"),
        (applied("resource.k8s.io/v1", "ResourceSlice", "spec: {allNodes: true}"), "beyond its own nodes"),
        (applied("v1", "PersistentVolume", "spec: {claimRef: {namespace: default}}"), "another namespace"),
        (applied("v1", "PersistentVolumeClaim"), "StorageClass of its own"),
        ("apply: {statefulset: s, volumeClaimTemplates: [{spec: {}}]}", "StorageClass of its own"),
        (pod("volumes: [{ephemeral: {volumeClaimTemplate: {spec: {}}}}]"), "StorageClass of its own"),
        (applied("v1", "PersistentVolumeClaim", "spec: {volumeName: theirs}"), "PersistentVolume theirs"),
        (applied("v1", "PersistentVolumeClaim", "spec: {dataSourceRef: {namespace: ml}}"), "from another namespace"),
        (
            "apply: {statefulset: s, volumeClaimTemplates: "
            "[{metadata: {annotations: {volume.beta.kubernetes.io/storage-class: gp2}}}]}",
            "overrides storageClassName",
        ),
        (
            "apply: {apiVersion: v1, kind: Service, metadata: "
            "{name: x, annotations: {external-dns.alpha.kubernetes.io/hostname: shop.example.com}}}",
            "ExternalDNS",
        ),
        ("apply: {deployment: web, replicas: 1001}", "1,001 pods"),
        ("apply: [{job: a, parallelism: 600}, {statefulset: b, replicas: 397}, {daemonset: c}]", "1,001 pods"),
    ],
)
def test_a_sandbox(scenario, step, reason):
    needs = runs_on(scenario(step, nodes="{general: {count: 4}}"))
    assert needs.word == "sandbox"
    assert reason in needs.sandbox


@pytest.mark.parametrize(("top", "reason"), [("exclusive: true", "alone"), ("requires: {sandbox: true}", "says so")])
def test_a_sandbox_on_request(scenario, top, reason):
    assert reason in runs_on(scenario(top=top)).sandbox


@pytest.mark.parametrize(
    ("wanted", "inside"), [(">=1.31 <1.35", True), ("1.33", True), (">1.33", False), ("<=1.4", False)]
)
def test_version_ranges_compare_minor_versions(wanted, inside):
    assert in_range("v1.33.4-eks-1a2b3c", wanted) is inside


def test_a_claim_on_a_class_of_its_own_needs_simulated_nodes_but_no_sandbox(scenario):
    claim = applied("v1", "PersistentVolumeClaim", "spec: {storageClassName: x}")

    assert runs_on(scenario(OWN_CLASS, claim)).word == "simulated"


@pytest.mark.parametrize("policy", ["Delete", "Recycle"])
def test_a_volume_whose_disk_would_be_erased_needs_a_sandbox(scenario, policy):
    volume = applied(
        "v1", "PersistentVolume", f"spec: {{storageClassName: x, persistentVolumeReclaimPolicy: {policy}}}"
    )

    assert "would erase the disk" in runs_on(scenario(OWN_CLASS, volume)).sandbox


def test_devices_are_never_published_on_a_real_node(scenario):
    devices = applied("resource.k8s.io/v1", "ResourceSlice", "spec: {nodeName: '${node.general-0}'}")

    assert "on a real node" in runs_on(scenario(devices, top="requires: {kubelet: true}")).sandbox


def test_the_limit_on_pods_counts_each_workload_once_at_its_largest(scenario):
    steps = ["apply: {deployment: web, replicas: 1000}", "patch: {deployment: web, replicas: 999}"]

    assert runs_on(scenario(*steps)).word == "any"
    assert runs_on(scenario(*steps, "patch: {deployment: web, replicas: 1001}")).word == "sandbox"


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ("conditions: {example.com/CNIReady: false}", "simulated"),
        ("conditions: {Ready: true}", "simulated"),
        ("conditions: {Ready: false}", "sandbox"),
        ("status: {conditions: [{type: Ready, status: Unknown}]}", "sandbox"),
    ],
)
def test_only_the_ready_condition_makes_a_node_unready(scenario, change, word):
    assert runs_on(scenario(f"node: {{name: general, {change}}}", nodes="{general: {count: 4}}")).word == word
