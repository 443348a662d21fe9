import pytest

from kubectl_sched.engine.add_ons.registry import ADD_ONS
from kubectl_sched.rules.images import images_running


@pytest.mark.parametrize(
    ("add_on", "image", "is_it"),
    [
        ("setu", "acme/db-setup:1", False),
        ("setu", "mirror.invalid:5000/acme/setu", True),
        ("istio", "acme/copilot-api:2", False),
        ("istio", "istio/pilot:1.27.0", True),
        ("autoscaler", "rancher/hardened-cluster-autoscaler:v1.8.10", False),
        ("autoscaler", "autoscaling/cluster-autoscaler-arm64:v1.32.1@sha256:00", True),
        ("karpenter", "karpenter/controller:1.8.2", True),
        ("karpenter", "karpenter/dashboard:1", False),
    ],
)
def test_an_add_on_is_known_by_its_images_whole_name(add_on, image, is_it):
    pod = {"spec": {"containers": [{"image": image}]}}

    assert bool(images_running(pod, ADD_ONS[add_on].image)) is is_it
