"""What the front doors do to a home: each function joins settings, store, ingest and assistant."""
