"""What people do: their events, the habits inferred from them, and their own switches."""
