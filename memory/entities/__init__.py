"""A person's things and people, and the words that refer to them."""
