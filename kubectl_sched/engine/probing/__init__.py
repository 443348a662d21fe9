"""What the engine finds out with pods of its own."""
