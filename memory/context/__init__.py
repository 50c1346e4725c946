"""The prompt that an agent gets."""
