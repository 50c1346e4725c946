"""Sharing between one person's agents, under grants that the person signs."""
