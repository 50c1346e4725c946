"""The master key: where it comes from, and its rotation."""
