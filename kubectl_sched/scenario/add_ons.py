"""The add-ons that a scenario can require."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AddOn:
    title: str
    api: str  # group/version/Kind, which is served where it is installed; empty if it has no API
    image: str  # the name of its controller's image
    confined_kinds: tuple[str, ...] = ()  # its kinds that the engine can keep within one scenario


ADD_ONS = {
    "karpenter": AddOn("Karpenter", "karpenter.sh/v1/NodePool", "karpenter", ("NodePool",)),
    "kueue": AddOn(
        "Kueue",
        "kueue.x-k8s.io/v1beta2/ClusterQueue",
        "kueue",
        ("ClusterQueue", "LocalQueue", "ResourceFlavor", "AdmissionCheck"),
    ),
    "nrc": AddOn(
        "the Node Readiness Controller",
        "readiness.node.x-k8s.io/v1alpha1/NodeReadinessRule",
        "node-readiness-controller",
        ("NodeReadinessRule",),
    ),
    "descheduler": AddOn("the descheduler", "", "descheduler"),
    "autoscaler": AddOn("Cluster Autoscaler", "", "cluster-autoscaler"),
    "setu": AddOn("Setu", "", "setu"),
    "istio": AddOn("Istio", "networking.istio.io/v1/DestinationRule", "pilot", ("DestinationRule",)),
}
