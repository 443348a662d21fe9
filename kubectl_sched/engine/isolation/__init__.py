"""Keeps a scenario from harming the others on a shared cluster."""
