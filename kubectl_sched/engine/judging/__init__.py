"""How a step decides that what it waits for is so."""
