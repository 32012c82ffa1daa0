"""Adaptive repeats: each point of the grid runs until its interval is tight."""
