"""An archive that runs with no Python, root or network, and its manifest for krew."""
