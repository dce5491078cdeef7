"""What was asked: its kind, its periods, the sources that it names, and the conversation before it."""
