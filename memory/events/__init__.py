"""Takes events from the outbox to the sinks that a tenant has set."""
