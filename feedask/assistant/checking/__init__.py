"""Check what a writer says against the stored text."""
