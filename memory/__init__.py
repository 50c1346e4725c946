"""What memory is and does. Start at writing/remember.py and recall/recall.py."""
