"""What a tenant decides in YAML: slots, rules and retention."""
