"""The web page: a thin door onto the same assistant, for one person on their own machine."""
