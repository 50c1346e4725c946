"""Breaks each part of a two-node cluster under load, and then checks every write that was acknowledged."""
