"""From sources.yaml to stored articles."""
