"""Which scenarios and checks a run is asked for."""
