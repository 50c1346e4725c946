"""Keeps memories fresh: use, renewal, the cold tier, digests and slots on trial."""
