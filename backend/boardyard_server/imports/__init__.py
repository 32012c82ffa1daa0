"""Files of meters and tools, stored as runs: all of an import, or nothing."""
