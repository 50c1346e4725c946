"""Training samples, the queue of training jobs, and the registry of their results."""
