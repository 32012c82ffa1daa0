"""Metrics that are worked out from a run's others when they are asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from boardyard.experiment.battery import Capacity
from boardyard.sources import weakest
from boardyard_server.analysis.figures.columns import Coded, Column, Floats, Kind

_IDLE = "idle."


@dataclass(frozen=True)
class Recipe:
    inputs: Mapping[str, str]
    """The unit that each must have. The first gives its scope."""
    unit: str
    formula: Callable[..., Floats]

    def work_out(self, column: Callable[[str], Column]) -> Column:
        columns = [column(name) for name in self.inputs]
        sizes = [len(one.kind.values) for one in columns]
        found, codes = np.unique(np.ravel_multi_index([one.kind.codes for one in columns], sizes), return_inverse=True)
        each = zip(*np.unravel_index(found, sizes), strict=True)
        kinds = (self._kind([one.kind.values[code] for one, code in zip(columns, row, strict=True)]) for row in each)
        kind = Coded.of(codes, kinds)
        with np.errstate(all="ignore"):
            values = self.formula(*columns)
        return Column(
            values=np.where(np.isfinite(values) & kind.where(lambda one: one is not None), values, np.nan),
            kind=kind,
            coverage=reduce(np.minimum, (one.coverage for one in columns)),
            clipped=reduce(np.logical_or, (one.clipped for one in columns)),
            unresolved=reduce(np.logical_or, (one.unresolved for one in columns)),
        )

    def _kind(self, given: Sequence[Kind | None]) -> Kind | None:
        kinds = [kind for kind in given if kind]
        if [kind.unit for kind in kinds] != list(self.inputs.values()):
            return None
        return Kind(self.unit, weakest(*(kind.source for kind in kinds)), kinds[0].scope)


def recipes(stored: Sequence[str], roles: Sequence[str], battery: Capacity | None) -> dict[str, Recipe]:
    """Those that can be made of the stored metrics. A workload's own metric of the same name stands."""
    known, found = set(stored), {}
    for name in stored:
        role, slash, rest = name.partition("/")
        role, rest = (role + slash, rest) if slash and role in roles else ("", name)
        if role or not roles:
            for made, recipe in _from(role, rest, battery):
                if known.issuperset(recipe.inputs):
                    found[role + made] = recipe
                    if role and rest in known:  # only this role has the metric
                        found[made] = recipe
    return {name: recipe for name, recipe in found.items() if name not in known}


def inputs(metrics: Iterable[str], known: Mapping[str, Recipe]) -> set[str]:
    return {one for name in metrics for one in (known[name].inputs if name in known else [name])}


def _from(role: str, name: str, battery: Capacity | None) -> Iterator[tuple[str, Recipe]]:
    region, dot, quantity = name.rpartition(".")
    region += dot
    if quantity == "energy" and region != _IDLE:
        parts = {role + name: "J", f"{role}{region}duration": "s", f"{role}{_IDLE}power": "W"}
        yield f"{region}energy_above_idle", Recipe(parts, "J", _above_idle)
        if region:
            yield f"{region}energy_above_idle_per_call", Recipe(parts | {f"{role}{region}count": ""}, "J", _per_call)
    if battery and (unit := {("power", "J"): "W", ("current", "C"): "A"}.get((quantity, battery.unit))):
        yield f"{region}battery_life", Recipe({role + name: unit}, "s", partial(_life, battery.value))


def _above_idle(energy: Column, duration: Column, idle: Column) -> Floats:
    """A gap adds nothing to the energy, so no baseline is taken off for it."""
    return energy.values - idle.values * duration.values * energy.coverage


def _per_call(energy: Column, duration: Column, idle: Column, count: Column) -> Floats:
    return _above_idle(energy, duration, idle) / count.values


def _life(capacity: float, draw: Column) -> Floats:
    return np.where(draw.values > 0, capacity / draw.values, np.nan)
