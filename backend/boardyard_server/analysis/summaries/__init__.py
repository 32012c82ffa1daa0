"""What an experiment's runs come to, by parameter and against each other."""
