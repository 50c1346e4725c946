"""The data that the topic segmenter learns from."""
