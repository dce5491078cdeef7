"""The list of sources: reading and editing it, OPML, discovery and health."""
