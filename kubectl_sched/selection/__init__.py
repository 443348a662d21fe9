"""What a run is asked for: its flags, its settings, and its scenarios and checks."""
