"""Reruns, and experiments that come from another lab."""

from uuid import UUID

from boardyard.wire.base import ParamValue, Wire
from boardyard.wire.results import Progress


class Seen(Wire):
    value: ParamValue | None
    """Null where the condition was not recorded."""
    runs: int


class Difference(Wire):
    condition: str
    """`board`, or a name in a run's `conditions`. With roles it is `<role>/<name>`."""
    lanes: list[str]
    """The values of the board axis at which it differs so. Empty without that axis."""
    before: list[Seen]
    """The original's values, the most frequent first, and at most 20."""
    after: list[Seen]


class Differences(Wire):
    original_id: UUID
    compared: int
    """How many runs had a board, in the lanes in which some of the original's did too. With 0, nothing is known."""
    differences: list[Difference]


class ImportedCrate(Wire):
    experiment: Progress
    created: bool
    """False if the lab had the experiment already, and nothing was changed."""
    author: str
    """Its owner in the lab that ran it, as the crate says."""
