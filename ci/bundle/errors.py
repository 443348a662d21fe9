class BundleError(Exception):
    """The bundle cannot be built. The message says why."""
