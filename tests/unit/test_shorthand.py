import pytest

from kubectl_sched.scenario.format.shorthand import spelled_out

APP = {"matchLabels": {"app": "web"}}


def full(**written):
    return spelled_out(written, is_patch=False)


def test_a_deployment_selects_its_own_pods():
    assert full(deployment="web", replicas=2, labels={"tier": "a"}, requests={"cpu": 1}, nodeSelector={"a": "b"}) == {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web"},
        "spec": {
            "replicas": 2,
            "selector": APP,
            "template": {
                "metadata": {"labels": {"app": "web", "tier": "a"}},
                "spec": {
                    "nodeSelector": {"a": "b"},
                    "containers": [{"name": "app", "resources": {"requests": {"cpu": 1}}}],
                },
            },
        },
    }


def test_each_kind_gets_what_its_api_requires():
    assert full(pod="web")["metadata"] == {"name": "web", "labels": {"app": "web"}}
    assert full(job="web")["spec"]["template"]["spec"]["restartPolicy"] == "Never"
    assert "selector" not in full(job="web")["spec"]
    assert full(statefulset="web")["spec"]["serviceName"] == "web"
    assert full(pdb="web", minAvailable=1)["spec"] == {"selector": APP, "minAvailable": 1}
    assert full(priorityClass="high", value=5)["value"] == 5


def test_an_app_label_moves_the_selector():
    assert full(daemonset="other", labels={"app": "web"})["spec"]["selector"] == APP


def test_container_keys_go_to_the_first_container():
    spec = full(pod="web", containers=[{"name": "a"}, {"name": "b"}], limits={"cpu": 1})["spec"]
    assert spec["containers"] == [{"name": "a", "resources": {"limits": {"cpu": 1}}}, {"name": "b"}]


def test_a_full_manifest_is_left_alone():
    assert full(apiVersion="v1", kind="Thing", pod="x") == {"apiVersion": "v1", "kind": "Thing", "pod": "x"}


def test_two_kinds_are_refused():
    with pytest.raises(ValueError, match="exactly one of"):
        full(pod="a", job="b")


def test_a_patch_changes_only_what_it_names(scenario):
    steps = "apply: {deployment: web, replicas: 1, requests: {cpu: 1}}", "patch: {deployment: web, replicas: 3}"
    before, after = scenario(*steps).manifests
    assert before["spec"]["replicas"] == 1
    assert after == before | {"spec": before["spec"] | {"replicas": 3}}
