"""The simulated kubelet, which is the only part of Kubernetes that is not real."""
