"""Feeds, pages and notes into clean entries."""
