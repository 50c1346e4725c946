"""Trains the intent predictor."""
