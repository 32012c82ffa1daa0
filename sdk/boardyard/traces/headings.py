"""The columns of a trace as a table, which `boardyard export` writes and `boardyard import` reads."""

TIME, COUNT, SOURCE, IS_CLIPPED = "time (s)", "count", "source", "clipped"
FACTS = {"rate": "rate (Hz)", "voltage": "supply (V)", "scope": "scope", "update_period": "update period (s)"}
"""By the field of `TraceSpec`. Each is a column if the trace has it, and is filled in the first row only."""


def heading_of(name: str, unit: str) -> str:
    """Empty brackets keep a name apart from the other columns, and its own brackets apart from a unit."""
    if (heading := f"{name} ({unit})") in (TIME, *FACTS.values()):
        return f"trace.{heading}"
    return heading if unit or name in (COUNT, SOURCE, IS_CLIPPED, *FACTS.values()) or name.endswith(")") else name
