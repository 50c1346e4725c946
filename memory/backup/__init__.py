"""One person's export, and backups of the whole installation."""
