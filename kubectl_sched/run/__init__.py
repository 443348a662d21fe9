"""What all the scenarios and checks of one run share, from its start to its clean-up."""
