"""What protects the links to other hosts."""
