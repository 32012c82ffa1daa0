from tests.backend.analysis.summaries.made_up import command, farm

__all__ = ["command", "farm"]
