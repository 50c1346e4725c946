"""The Mnemoray client."""
