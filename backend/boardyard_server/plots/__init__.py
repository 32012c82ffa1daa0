"""Plots of an experiment, as data and as pictures, and its report."""
