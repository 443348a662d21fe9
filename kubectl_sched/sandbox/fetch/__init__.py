"""Downloads a control plane: from conda-forge, from the makers of Kubernetes and etcd, or from a mirror of theirs."""
