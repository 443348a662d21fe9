import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kubectl_sched.nodes.fence import fence, translate_object, translate_pod
from kubectl_sched.nodes.marks import private_key, with_public_keys
from kubectl_sched.nodes.node_set import NodeSet, Origin
from kubectl_sched.rules.objects import HOSTNAME, ZONE
from kubectl_sched.rules.selectors import PREFERRED, REQUIRED, accepts_node, required_terms

NODES = [{"metadata": {"name": name, "labels": {"pool": pool}}} for name, pool in zip("abcd", "xyxy", strict=True)]
VIRTUAL = NodeSet({}, {}, Origin.VIRTUAL)


def rules(key, values):
    rule = {"key": st.just(key), "operator": st.sampled_from(["In", "NotIn"]), "values": st.sampled_from(values)}
    return st.lists(st.fixed_dictionaries(rule), max_size=2)


def requiring(terms):
    return {} if terms is None else {"affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}}}


terms = st.fixed_dictionaries(
    {}, optional={"matchExpressions": rules("pool", [["x"], ["y"]]), "matchFields": rules("metadata.name", [["a"]])}
)


@given(st.none() | st.lists(terms, max_size=3), st.lists(st.sampled_from("abcd"), unique=True))
def test_a_fenced_pod_fits_exactly_the_own_nodes_that_it_fitted_before(terms, own):
    spec = requiring(terms)
    wanted = [node for node in NODES if accepts_node(spec, node) and node["metadata"]["name"] in own]
    fence(spec, own)
    assert [node for node in NODES if accepts_node(spec, node)] == wanted


def test_each_term_names_one_node():
    fence(spec := {}, ["a", "b"])
    assert [term["matchFields"][0]["values"] for term in required_terms(spec)] == [["a"], ["b"]]


def zonal_pod(key):
    def term():
        return {"matchExpressions": [{"key": key, "operator": "Exists"}]}

    return {
        "nodeSelector": {key: "a"},
        "topologySpreadConstraints": [{"topologyKey": key, "labelSelector": {"matchLabels": {"app": "web"}}}],
        "affinity": {
            "nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [term()]}, PREFERRED: [{"preference": term()}]},
            "podAffinity": {REQUIRED: [{"topologyKey": key}]},
            "podAntiAffinity": {PREFERRED: [{"podAffinityTerm": {"topologyKey": key}}]},
        },
    }


@pytest.mark.parametrize(("among_tenants", "key"), [(True, private_key(ZONE)), (False, ZONE)])
def test_node_keys_are_private_only_among_tenants(among_tenants, key):
    translate_pod(spec := zonal_pod(ZONE), NodeSet({}, {}, Origin.VIRTUAL if among_tenants else Origin.SANDBOX))
    assert spec == zonal_pod(key)


def test_a_hostname_follows_the_real_label():
    fleet = NodeSet({}, {}, Origin.REAL, hostnames={"n.internal": "n"})
    translate_pod(spec := {"nodeSelector": {HOSTNAME: "n.internal", "other": "n.internal"}}, fleet)
    assert spec == {"nodeSelector": {HOSTNAME: "n", "other": "n.internal"}}


TERMS = {"nodeSelectorTerms": [{"matchExpressions": [{"key": ZONE}]}]}


@pytest.mark.parametrize(
    "written",
    [
        {"kind": "PersistentVolume", "spec": {"nodeAffinity": {"required": TERMS}}},
        {"kind": "ResourceSlice", "spec": {"nodeSelector": TERMS}},
        {"kind": "StorageClass", "allowedTopologies": [{"matchLabelExpressions": [{"key": ZONE}]}]},
        {"kind": "RuntimeClass", "scheduling": {"nodeSelector": {ZONE: "a"}}},
    ],
)
def test_other_kinds_that_select_nodes(written):
    translate_object(obj := copy.deepcopy(written), VIRTUAL)
    assert ZONE not in str(obj)
    assert with_public_keys(str(obj)) == str(written)
