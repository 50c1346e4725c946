"""Starts and operates Mnemoray: settings, Ray start-up and the command line."""
