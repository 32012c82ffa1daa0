"""What pins do to checks: one about points that the grid has no more is skipped, and says why."""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic import ValidationError

from boardyard.documents.tree import Document, put
from boardyard.experiment.cases import Points, mistake_in
from boardyard.experiment.checks import Check
from boardyard.experiment.narrowing import sound_grid
from boardyard.experiment.values import as_text

_MOST_POINTS = 1_000_000


def points_for_checks(data: Mapping[str, Any]) -> Points | None:
    """None if there are no checks or plots, or if the grid has a mistake."""
    keys = sound_grid(data) if data.get("checks") or data.get("plots") else None
    return Points.of(grid) if keys and (grid := keys.grid()).count <= _MOST_POINTS else None


def narrow_checks(data: Mapping[str, Any], before: Points | None, pinned: Collection[str]) -> None:
    """`data` has the pins already. A check that had a mistake without them keeps it."""
    if before is None or not isinstance(data.get("checks"), list) or (after := points_for_checks(data)) is None:
        return
    for written in data["checks"][:100]:
        try:
            check = Check.model_validate(written)
        except ValidationError:
            continue
        if check.skip or mistake_in(check, before):
            continue
        left = {
            name: [value for value in values if name not in pinned or as_text(value) in after.known[name]]
            for name, values in check.of.items()
        }
        narrowed = check.model_copy(update={"of": left})
        short = [name for name in check.total if name in pinned and before.known[name] != after.known[name]]
        if short or not all(left.values()) or mistake_in(narrowed, after):
            cause = [name for name in pinned if name in (*check.of, *check.over, *check.total)] or pinned
            put(written, "skip", f"--set {', '.join(cause)[:150]} leaves out points that it needs")
        elif left != check.of:
            written["of"] = left


def set_baseline(document: Document, baseline: str) -> None:
    """In each check that has one."""
    checks = document.get("checks")
    having = (
        [one for one in checks if isinstance(one, dict) and one.get("baseline")] if isinstance(checks, list) else []
    )
    for written in having:
        written["baseline"] = baseline
    if not having:
        document.complain(["checks"], '--baseline would do nothing, as no check has the key "baseline"; add it to one')
