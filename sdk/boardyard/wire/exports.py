"""What an export can be asked for. Each format takes only some of it, and refuses the rest."""

from typing import Annotated

from pydantic import Field

from boardyard.wire.base import Wire

Seconds = Annotated[float, Field(allow_inf_nan=False)]


class ExportOptions(Wire):
    format: str | None = None
    """Without it, that of `file`'s suffix, or else csv."""
    file: str | None = None
    """The name under which it will be saved."""
    trace: str | None = None
    """A trace's name. A run's export defaults to its main trace."""
    start: Seconds | None = None
    stop: Seconds | None = None
    """Seconds from the run's start. The span excludes its stop."""
    points: Annotated[int, Field(ge=2, le=100_000)] | None = None
    """Reduce each longer trace to at most so many buckets."""
    plot: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    """The number of one of the experiment's plots."""
    conditions: bool = False
    """Add a column for each condition."""
    warmup: bool = False
    """Include the warm-up runs."""


class ExportFormat(Wire):
    name: str
    suffixes: list[str]
    of_experiment: bool
    of_run: bool
