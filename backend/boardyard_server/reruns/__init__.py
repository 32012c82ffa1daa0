"""Running an experiment again with the same bytes, order and seed, and what was different all the same."""
