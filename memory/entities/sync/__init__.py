"""Keeps entities and slots in step with the business system."""
