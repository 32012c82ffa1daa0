"""The host tool of Transkernel: it compiles, shows, runs and packs A32 programs."""
