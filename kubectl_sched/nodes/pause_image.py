"""The image for containers that name none. A cluster without internet must be able to run it too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from kubectl_sched.rules.objects import Json, dig, entries

PUBLIC_IMAGE = "rancher/mirrored-pause:3.6"

_PAUSE = re.compile(r"(.*/)?(mirrored-)?pause:[\w.-]+")
_BUILT_IN = "localhost/"  # A node image brings it along, and no registry serves it.
# EKS keeps its own images in one registry for each region, whose name starts with an account's number.
_EKS_SYSTEM_IMAGE = re.compile(r"(?P<registry>\d{12}\.[^/]+)/(eks/kube-proxy|eks/coredns|amazon-k8s-cni)[:@].+")
_EKS_PAUSE = "eks/pause:3.10"


def telling_images(node: Json) -> list[str]:
    """Those of its images on which the choice rests."""
    return _pause_images(node) + list(filter(_EKS_SYSTEM_IMAGE.fullmatch, _listed(node)))[:1]


def pause_image(hosts: list[Json], inventory: list[Json]) -> str:
    """With no hosts, it is for nodes that are yet to be launched."""
    linux = [node for node in inventory if dig(node, "status", "nodeInfo", "operatingSystem") != "windows"]
    return next(_candidates(hosts, linux), PUBLIC_IMAGE)


def _candidates(hosts: list[Json], inventory: list[Json]) -> Iterator[str]:
    """The surest first. The pods have imagePullPolicy IfNotPresent, so an image that is present is not pulled."""
    listed = _commonest_first(name for node in hosts + inventory for name in _pause_images(node))
    yield from (name for name in listed if hosts and all(name in _listed(node) for node in hosts))

    # Before any name that other nodes list: Amazon Linux lists the region in which its node image was built.
    matches = (_EKS_SYSTEM_IMAGE.fullmatch(name) for node in hosts + inventory for name in _listed(node))
    yield from _commonest_first(f"{found['registry']}/{_EKS_PAUSE}" for found in matches if found)

    # A kubelet lists only its 50 largest images, so a busy node hides the one that its system brings along.
    systems = set(map(_system_of, hosts or inventory))
    for name in listed:
        if name.startswith(_BUILT_IN) and systems <= {_system_of(node) for node in inventory if name in _listed(node)}:
            yield name

    yield from (name for name in listed if not name.startswith(_BUILT_IN))


def _listed(node: Json) -> list[str]:
    return [name for image in entries(node, "status", "images") for name in image.get("names") or []]


def _pause_images(node: Json) -> list[str]:
    return list(filter(_PAUSE.fullmatch, _listed(node)))


def _system_of(node: Json) -> str:
    """Such as Bottlerocket, whatever its version and variant."""
    return str(dig(node, "status", "nodeInfo", "osImage") or "").partition(" ")[0]


def _commonest_first(names: Iterable[str]) -> list[str]:
    return [name for name, _ in Counter(names).most_common()]
