"""Candidates, their scores, and the three tools."""
