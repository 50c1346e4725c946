"""From samples to a promoted model."""
