"""Shows that ordinary life turns no run red: python -m ci.busy_cluster [--runs 10]."""
