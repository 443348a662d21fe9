"""One module for each add-on that a scenario can require. add_on.py says what it must declare."""
