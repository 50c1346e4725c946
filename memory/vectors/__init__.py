"""Milvus, as an index of the vectors of very large users."""
