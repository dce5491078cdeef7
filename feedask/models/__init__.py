"""Semantic mode: two small multilingual models on the CPU. Nothing here is imported in keyword mode."""
