"""Metrics, quality samples, feedback and the inspection of one user."""
