"""Sealing, secrets and access."""
