"""What keeps a pod off a node, with a module for each of the scheduler's filters."""
