"""A metric over the experiments of one name."""
