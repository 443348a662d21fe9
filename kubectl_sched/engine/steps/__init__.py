"""One module for each verb. engine/verb.py says what it must declare."""
