import copy
import json
import re

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kubectl_sched.engine.render import Renderer
from kubectl_sched.errors import InputError
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.node_matcher import NodeMatcher
from kubectl_sched.nodes.node_set import NodeSet, Origin
from kubectl_sched.rules.objects import pod_templates
from kubectl_sched.rules.selectors import REQUIRED
from kubectl_sched.scenario.runs_on import is_privileged, runs_on
from kubectl_sched.settings import Settings

CONFIG_MAP = "apiVersion: v1, kind: ConfigMap"


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("expcet: {}", "unknown key 'expcet'; did you mean 'expect'?"),
        ("expect: {pods: a=b, runing: 1}", "unknown key 'runing'; did you mean 'running'?"),
        ("expect: {pods: a=b, spread: {by: z, cuonts: [1]}}", "did you mean 'counts'?"),
        ("expect: {pods: a=b, running: 1, running: 2}", "duplicate key 'running'"),
        ("{apply: {pod: a}, rejected: {feild: spec}}", "unknown key 'feild'; did you mean 'field'?"),
        ("{apply: {pod: a}, rejected: {reason: FieldValueInvalide}}", "did you mean 'FieldValueInvalid'?"),
        ("{apply: {pod: a}, rejected: {}}", "'rejected' states nothing"),
        ("{apply: {pod: a}, rejected: 5}", "'rejected' takes true, the words of the message, or the keys"),
        ("expect: {pods: a=b}", "this step expects nothing"),
        ("expect: {pods: a=b, spread: {by: z}}", "this spread expects nothing"),
        ("expect: {pods: a=b, running: three}", "'running': should be a valid integer"),
        ("expect: {pods: a=b, running: -1}", "greater than or equal to 0"),
        ("expect: {pods: a=b, pending: 1}", "'pending' needs 'because'"),
        ("expect: {pods: a=b, because: taint}", "'because' needs a 'pending' count"),
        ("expect: {pods: a=b, pending: 1, because: taints}", "did you mean 'taint'?"),
        ("expect: {pods: deploymnet/web, running: 1}", "did you mean 'deployment'?"),
        ("expect: {pods: {app: [a]}, running: 1}", "not a label selector"),
        ("expect: {pods: {app: null}, running: 1}", "not a label selector"),
        ("expect: {pods: a=b, nodes: genral}", "'genral' is not defined; did you mean 'general'?"),
        ("expect: {pods: a=b, placed: {general-1: 1}}", "'general-1' is not defined"),
        ("expect: {pods: a=b, unchanged: true}", "needs an earlier expect"),
        ("expect: {pods: a=b, running: 1, namespace: default}", "not the scenario's own"),
        ("expect: {object: pdb/web, running: 1}", "'running' does not apply to object"),
        ("expect: {object: pdb/web, match: {a: {$not: {$contain: x}}}}", "did you mean '$contains'?"),
        ("expect: {object: pdb/web, match: {a: [{$exists: 'false'}]}}", "$exists takes true or false"),
        ("expect: {object: pdb/web, match: {a: {$length: two}}}", "$length takes a count"),
        ("expect: {pods: a=b, running: 1, for: soon}", "not a duration"),
        ("{}", "this step does nothing"),
        ("{apply: {pod: a}, delete: pod/a}", "both apply and delete"),
        ("apply: {pod: a, namespace: kube-system}", "'kube-system' is not the scenario's own"),
        ("apply: {deploymnt: a}", "did you mean 'deployment'?"),
        ("apply: {pod: a, tolerashuns: []}", "did you mean 'tolerations'?"),
        ("apply: {pod: a, tolerations: {key: a}}", "'tolerations' must be a list"),
        ("apply: {pod: a, labels: [tier=db]}", "'labels' must be written as keys and values"),
        ("apply: {pod: a, containers: {name: own}}", "'containers' must be a list"),
        ("apply: {pod: a, requests: {cpu: lots}}", "'lots' is not a quantity"),
        ("apply: {pod: a, nodeName: ip-10-0-0-1}", "nodeName must be one of the scenario's"),
        ("apply: {pod: a, nodeName: '${node.genral-0}'}", "did you mean 'node.general-0'?"),
        ("apply: {pod: a, nodeSelector: {z: '${zone.a}'}}", "${zone.a} is not defined"),
        ("apply: {apiVersion: v1, kind: Node, metadata: {name: a}}", "cannot write a Node"),
        (f"apply: {{{CONFIG_MAP}}}", "needs metadata.name"),
        (f"apply: {{{CONFIG_MAP}, metadata: {{name: a, labels: [b]}}}}", "'labels' must be written as keys"),
        ("apply: missing.yaml", "there is no file 'missing.yaml'"),
        ("patch: {deployment: web, replicas: 1}", "no earlier step applies deployment/web"),
        ("delete: deployment/web", "no earlier step applies deployment/web"),
        ("drain: {node: gpu-0, outcome: blocked}", "'gpu-0' is not defined"),
        ("node: {name: general}", "changes nothing"),
        ("node: {add: general}", "already there"),
    ],
)
def test_a_bad_step_names_file_line_and_cause(scenario, step, cause):
    with pytest.raises(InputError, match=rf"case\.yaml:4: .*{re.escape(cause)}"):
        scenario(step)


@pytest.mark.parametrize(
    ("group", "cause"),
    [
        ("{cuont: 2}", "did you mean 'count'?"),
        ("{count: 0}", "greater than or equal to 1"),
        ("{zones: [a, b]}", "need a count of at least 2"),
        ("{taints: gpu}", "is not a taint"),
        ("{taints: 'gpu:NO_SCHEDULE'}", "did you mean 'NoSchedule'?"),
        ("{taints: 'node.kubernetes.io/not-ready:NoSchedule'}", "Kubernetes sets"),
        ("{labels: {a: b c}}", "not a valid label value"),
        ("{labels: {driver: 1.10}}", "in quotes"),
        ("{capacity: {cpu: -1}}", "negative"),
        ("{devices: {a/b: 1}, devicePlugin: plugin}", "no step applies daemonset/plugin"),
    ],
)
def test_a_bad_node_group(scenario, group, cause):
    with pytest.raises(InputError, match=rf"case\.yaml:2: .*{re.escape(cause)}"):
        scenario(nodes=f"{{general: {group}}}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("claim: c\nnodes: {a: {}}\nsteps:\n  - apply: {pod: a}", "3: the scenario expects nothing"),
        ("steps: [{expect: {api: v1}}]", "1: 'claim' is missing"),
        ("claim: c\nstpes: []", "2: unknown key 'stpes'; did you mean 'steps'"),
        ("apiVersion: v1\nkind: Pod", "1: this is a Kubernetes manifest"),
        ("claim: c\nsteps:\n  - apply: {pod: a}\n  - expect: {api: v1}", "3: .*declares no 'nodes'"),
        ("claim: c\nrequires: {version: 1.30}\nsteps: [{expect: {api: v1}}]", "2: .*in quotes"),
    ],
)
def test_a_bad_file(load, text, message):
    with pytest.raises(InputError, match=rf"case\.yaml:{message}"):
        load(text)


def test_numbers_and_booleans_are_taken_where_their_text_is_certain(scenario):
    nodes = "{general: {labels: {gpu: true, rack: 7}, capacity: {cpu: 0.5}}}"
    file = scenario("expect: {pods: {gpu: true, rack: 7}, running: 0}", nodes=nodes).file
    assert file.nodes["general"].labels == {"gpu": "true", "rack": "7"}
    assert file.nodes["general"].capacity == {"cpu": "0.5"}
    assert file.steps[0].expect.pods == "gpu=true,rack=7"


def test_an_included_file_may_hold_documents_and_lists(scenario, tmp_path):
    (tmp_path / "m.yaml").write_text("pod: a\n---\n---\nkind: List\nitems: [{pod: b}, {pod: c}]\n")
    assert [each["metadata"]["name"] for each in scenario("apply: m.yaml").created] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pod: a\n---\npod: b\nnamespace: default\n", r"m\.yaml:[34]: the namespace 'default'"),
        ("# nothing\n", r"case\.yaml:4: 'm.yaml' holds no manifest"),
        ("kind: List\nitems: []\n", r"case\.yaml:4: 'm.yaml' holds no manifest"),
        ("kind: List\nitems:\n  - pod: a\n  - oops\n", r"m\.yaml:4: a manifest must be written as keys"),
    ],
)
def test_a_bad_included_file(scenario, tmp_path, text, message):
    (tmp_path / "m.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        scenario("apply: m.yaml")


RICH = yaml.safe_load("""
claim: It holds.
requires: {version: ">=1.30", apis: [apps/v1]}
nodes:
  gpu: {count: 2, zones: [a, b], labels: {pool: gpu}, taints: ["gpu=1:NoSchedule"], devices: {a.io/gpu: 1}}
steps:
  - apply:
      - {priorityClass: high, value: 10}
      - deployment: web
        replicas: 2
        labels: {tier: web}
        priorityClassName: high
        limits: {a.io/gpu: 1}
        ports: [{hostPort: 80}]
        tolerations: [{key: gpu, operator: Exists}]
        nodeSelector: {pool: gpu}
        topologySpreadConstraints: [{topologyKey: pool}]
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: ["${zone.a}"]}]}]
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: pool, namespaces: ["${namespace}"]}]
      - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: own}}
  - patch: {deployment: web, replicas: 3}
  - {apply: {pod: bad, requests: {cpu: 1}}, rejected: true}
  - node: {name: gpu-0, ready: false}
  - drain: {node: gpu-1, outcome: drained}
  - expect: {pods: deployment/web, pending: 1, because: taint, spread: {by: pool, counts: [2]}, match: {a: 1}}
""")
ODD_VALUES = [None, True, -1, 0.5, "", "x", "${node.x}", [], [None], [[1]], {}, {"a": {"b": 1}}]
REAL_NODE = {
    "metadata": {"name": "n", "labels": {"pool": "gpu"}},
    "spec": {"taints": [{"key": "gpu", "value": "1", "effect": "NoSchedule"}]},
    "status": {
        "conditions": [{"type": "Ready", "status": "True"}],
        "allocatable": {"cpu": "4", "memory": "8Gi", "pods": "9", "a.io/gpu": "1"},
    },
}


def locations(value, at=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*at, key)
            yield from locations(item, (*at, key))


def mutated(location, value):
    holder = data = copy.deepcopy(RICH)
    for key in location[:-1]:
        holder = holder[key]
    if value is ...:
        del holder[location[-1]]
    else:
        holder[location[-1]] = value
    return data


def assert_usable(scenario):
    assert runs_on(scenario).word in ("any", "simulated", "sandbox")
    assert is_privileged(scenario) in (True, False)
    demands = NodeMatcher(scenario)
    for node in scenario.nodes.values():
        assert isinstance(demands.objection(node, REAL_NODE) + demands.shortage(node, REAL_NODE, []), str)
    fleet = NodeSet.to_simulate(scenario, Origin.VIRTUAL).with_suffix("s")
    labels, values = {marks.RUN: "r", marks.SCENARIO: "s"}, fleet.placeholders() | {"namespace": "ns"}
    for manifest in scenario.manifests:
        rendered = Renderer(Settings(), fleet, labels, values, "pause").render(manifest, namespaced=True)
        assert "${" not in json.dumps(rendered)
        assert all(each["metadata"]["labels"][marks.RUN] == "r" for each in pod_templates(rendered))


def test_the_scenario_to_mutate_is_sound(load):
    assert_usable(load(RICH))


@settings(max_examples=400)
@example(("steps", 0, "apply", 2, "spec", "storageClassName"), [])
@example(("steps", 0, "apply", 1, "affinity", "podAffinity", REQUIRED, 0, "namespaces"), True)
@given(st.sampled_from(list(locations(RICH))), st.sampled_from([..., *ODD_VALUES]))
def test_a_mutated_scenario_is_usable_or_refused(load, location, value):
    try:
        scenario = load(mutated(location, value))
    except InputError as error:
        assert re.search(r"case\.yaml:\d+: \S", str(error))
    else:
        assert_usable(scenario)
