"""What a failed step means, and how it is told."""
