"""What the core knows of English and Chinese."""
