"""Visitors who have not signed in, and the devices that belong together."""
