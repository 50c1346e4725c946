"""The time of the main features through each interface: `python -m benchmarks.interfaces DATA`."""
