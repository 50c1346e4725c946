"""Erasing a person for good, and the receipt that proves it."""
