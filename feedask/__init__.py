"""A personal knowledge base over RSS."""

__version__ = "0.2.0"
