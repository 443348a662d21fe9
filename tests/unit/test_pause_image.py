"""The default image is one that the nodes can run without the internet, wherever they show one."""

import pytest

from kubectl_sched.nodes.inventory import slim
from kubectl_sched.nodes.pause_image import PUBLIC_IMAGE, pause_image

HERE, ELSEWHERE = "111122223333.here.example", "111122223333.elsewhere.example"
BUILT_IN, REGIONAL, FROM_BUILD = (
    "localhost/kubernetes/pause:0.1.0",
    f"{HERE}/eks/pause:3.10",
    f"{ELSEWHERE}/eks/pause:3.10",
)


def node(system, *images, os="linux"):
    info = {"osImage": system, "operatingSystem": os}
    return slim({"metadata": {}, "status": {"nodeInfo": info, "images": [{"names": [name]} for name in images]}})


AUTO = node("Bottlerocket (EKS Auto, Standard) 2026.1.1", "shop:1", BUILT_IN)
BUSY_AUTO = node("Bottlerocket (EKS Auto, Nvidia) 2026.2.2", "shop:1")
ROCKET = node("Bottlerocket OS 1.50.0", f"{HERE}/eks/kube-proxy:v1.34.0", BUILT_IN)
AMAZON = node("Amazon Linux 2023", f"{HERE}/amazon-k8s-cni@sha256:00", FROM_BUILD, "localhost/kubernetes/pause:latest")
UBUNTU = node("Ubuntu 24.04", "shop:1")
KIND = node("Debian", "registry.example/pause:3.10")
WINDOWS = node("Windows Server", "windows.example/pause:3.9", os="windows")
LOOK_ALIKE = node("Ubuntu", "mirror.example/eks/kube-proxy:v1", f"{HERE}/eks/our-app:1", "shop/unpause:1")

CASES = {
    "listed only as localhost": ([AUTO], [AUTO, KIND], BUILT_IN),
    "present, though from another region": ([AMAZON], [AMAZON, ROCKET], FROM_BUILD),
    "two systems with nothing in common": ([AMAZON, ROCKET], [AMAZON, ROCKET], REGIONAL),
    "a pool at zero beside Amazon Linux": ([], [AMAZON], REGIONAL),
    "a pool at zero beside Bottlerocket": ([], [ROCKET], REGIONAL),
    "a pool at zero in Auto Mode": ([], [AUTO, BUSY_AUTO, WINDOWS], BUILT_IN),
    "a node whose list is cut short": ([AUTO, BUSY_AUTO], [AUTO, BUSY_AUTO, UBUNTU], BUILT_IN),
    "another system lacks the built-in one": ([UBUNTU], [AUTO, UBUNTU], PUBLIC_IMAGE),
    "a new node might be of either system": ([], [AUTO, UBUNTU], PUBLIC_IMAGE),
    "another node's, from a registry": ([UBUNTU], [AUTO, UBUNTU, WINDOWS, KIND], "registry.example/pause:3.10"),
    "a mirror may lack the pause image": ([LOOK_ALIKE], [LOOK_ALIKE], PUBLIC_IMAGE),
    "no nodes": ([], [], PUBLIC_IMAGE),
}


@pytest.mark.parametrize(("hosts", "inventory", "image"), CASES.values(), ids=CASES)
def test_the_surest_image_is_chosen(hosts, inventory, image):
    assert pause_image(hosts, inventory) == image
