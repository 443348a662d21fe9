"""A copy of a cluster, made in a sandbox from a dump."""
