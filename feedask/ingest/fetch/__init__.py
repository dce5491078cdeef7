"""Get feeds and pages, over HTTP or from disk."""
