"""Rare values of a trace, by extreme value theory. Only `samples` and `endpoints` touch the store."""
