"""Who changed what, and the review queue."""
