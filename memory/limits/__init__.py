"""What keeps the service answering under too much load."""
