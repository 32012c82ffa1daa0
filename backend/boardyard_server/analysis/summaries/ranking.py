"""Which of an experiment's metrics a person wants to see first."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_server.analysis.figures import Figures
from boardyard_server.experiments.tables import Experiment

MOST_MAIN = 10
_FIRST = ("duration", "energy", "power", "energy_above_idle", "battery_life")
_WITHOUT_A_VOLTAGE = {"charge": "energy", "current": "power"}
"""Where a meter gives only a current, these are the run's cost."""
_OF_REGIONS_AND_TRACES = ("duration", "energy", "energy_above_idle", "p50", "p99")
_OF_METERS = ("power.", "current.", "voltage.")
_DETAILS = {
    *("power", "current", "peak_current", "charge", "battery_life"),
    *("count", "energy_per_call", "energy_above_idle_per_call", "energy_per_item", "p95", "max"),
}
_DETAIL = 3


def named_metrics(db: Session, experiment_id: UUID) -> list[str]:
    """Those of its checks, and then of its plots."""
    sections = select(Experiment.definition["checks"], Experiment.definition["plots"])
    checks, plots = db.execute(sections.where(Experiment.id == experiment_id)).one()
    of_checks = [name for check in checks or () for name in (check["metric"], check.get("per")) if name]
    return [*dict.fromkeys([*of_checks, *(name for plot in plots or () for name in plot.get("metric", ()))])]


def ranked(figures: Figures, named: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """The main ones (the run's cost, the workload's own, regions' cost, latencies), and all, with those first.

    A role's metric is there as `<role>/<name>`, and not again under its plain name. Where there are too
    many main ones, the `named` follow the run's cost, so that the alphabet does not decide which are left out.
    """
    ranks, known = {}, set(figures.names)
    for name in figures.names:
        role, slash, rest = name.partition("/")
        if not figures.roles or (slash and role in figures.roles):
            prefix, plain = (role + slash, rest) if figures.roles else ("", name)
            instead = _WITHOUT_A_VOLTAGE.get(plain)
            ranks[name] = _rank(instead if instead and prefix + instead not in known else plain)
    if sum(rank < _DETAIL for rank, _ in ranks.values()) > MOST_MAIN:
        ranks |= {name: min(ranks[name], (0, place)) for place, name in enumerate(named, len(_FIRST)) if name in ranks}
    ordered = sorted(ranks, key=lambda name: (ranks[name], name))
    return [name for name in ordered if ranks[name][0] < _DETAIL][:MOST_MAIN], ordered


def chosen(figures: Figures, asked: Sequence[str], main: bool, named: Sequence[str]) -> list[str]:
    """Those asked for. Until a run has passed, no name can be told to be wrong."""
    for name in asked if figures.names else ():
        figures.require(name)
    return [*dict.fromkeys(asked)] or ranked(figures, named)[0 if main else 1]


def _rank(name: str) -> tuple[int, int]:
    last = name.rpartition(".")[2]
    if name in _FIRST:
        return 0, _FIRST.index(name)
    if name.startswith("idle."):  # how long a baseline lasted, and so its energy, is no finding
        return 2 if last == "power" else _DETAIL, 0
    if last in _OF_REGIONS_AND_TRACES:
        return _DETAIL if last.startswith("p") and name.startswith(_OF_METERS) else 2, 0
    workloads_own = last not in _DETAILS or name in ("count", "max")
    return (1, 0) if workloads_own else (_DETAIL, 0)
