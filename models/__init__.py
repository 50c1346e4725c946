"""The encoder, the taggers and the other models."""
