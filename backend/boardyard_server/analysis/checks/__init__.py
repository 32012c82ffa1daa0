"""Checks: whether an experiment's figures are within its bounds."""
