"""mem0's platform API, translated onto the core."""
