"""Answers made of stored text alone."""
