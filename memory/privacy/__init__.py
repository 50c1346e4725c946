"""Sealing, and the masking of secrets."""
