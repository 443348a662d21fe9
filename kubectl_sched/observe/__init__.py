"""Watching a control plane and waiting on evidence, for scenarios and rehearsals alike."""
