"""Statistics as pure functions of arrays. docs/statistics.md gives the methods."""
