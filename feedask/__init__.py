"""A personal knowledge base over RSS."""

__version__ = "0.1.0"
