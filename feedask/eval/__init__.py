"""Golden questions, metrics and reports."""
