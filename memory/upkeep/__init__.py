"""What the Keeper does in the background."""
