"""Trains and measures the span tagger."""
