"""Answers from runs: summaries, checks, history and rare latencies."""
