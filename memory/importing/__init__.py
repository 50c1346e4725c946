"""Memories from files, and to a spreadsheet."""
