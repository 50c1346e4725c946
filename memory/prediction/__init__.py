"""What a person will do next, and the suggestions that come of their routines."""
