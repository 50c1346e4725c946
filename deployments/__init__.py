"""The Ray Serve shell around the memory and the models."""
