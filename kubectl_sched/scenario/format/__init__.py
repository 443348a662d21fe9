"""The keys of a scenario file, as pydantic models."""
