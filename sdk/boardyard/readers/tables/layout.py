"""Working out which traces a table's columns give, and which rail is the whole device's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.tables.columns import find, titles
from boardyard.readers.tables.dialects import Scope
from boardyard.readers.tables.headings import Column
from boardyard.readers.tables.mistake import TableError
from boardyard.wire.reports import TraceSpec

_WHOLE = (Scope("", ""), Scope("total|main|system|board|device|dut|vdd_in|input|in|supply|wall|battery|load", ""))
_SUPPLIES = ("", "bus", "vbus", "supply", "vdd", "vcc", "vin", "battery")
_NOT_A_READING = {"min", "max", "peak", "std", "stddev", "limit", "cap", "tdp", "factor", "range", "target", "error"}
_NAMES = {"W": "power", "A": "current", "V": "voltage"}
_MOST_TRACES = 1000


@dataclass(frozen=True)
class Recipe:
    spec: TraceSpec
    columns: Sequence[Column]
    how: Literal["read", "product", "sum", "energy"] = "read"


@dataclass
class _Rail:
    columns: dict[str, Column] = field(default_factory=dict)
    """By unit."""

    @property
    def draws(self) -> bool:
        return not self.columns.keys().isdisjoint("WAJ")


def lay_out(columns: Sequence[Column], scopes: Sequence[Scope], options: Options, into: Measurement) -> list[Recipe]:
    """The main trace comes first."""
    chosen = find(columns, options.column, "--column") if options.column else []
    if chosen and not chosen[0].unit:
        raise TableError(f"{chosen[0].title} names no unit; give it with --unit")
    rails = _rails(columns, chosen)
    _refuse_unitless(columns, rails, chosen)
    whole, scope = _whole(rails, scopes, chosen)
    recipes = _main(rails, whole, scope, chosen, options, into)
    for name, rail in rails.items():
        if [name] != whole:
            recipes += _of_rail(rail, f".{name or 'other'}", None)
    taken = {column.key for recipe in recipes for column in recipe.columns}
    others = [c for c in columns if c.key not in taken and c.unit and c.is_numeric and c.unit != "J"]
    recipes += _others(others, chosen, alone=not recipes)
    if not recipes:
        raise TableError(
            f"none of the columns {titles(columns) or 'besides the time'} has numbers and names their unit, as "
            '"power (mW)" does; give --column and --unit'
        )
    if len(recipes) > _MOST_TRACES:
        raise TableError(f"the table has {len(recipes):,} quantities; the limit is {_MOST_TRACES:,}")
    return _distinct(recipes)


def _rails(columns: Sequence[Column], chosen: Sequence[Column]) -> dict[str, _Rail]:
    rails: dict[str, _Rail] = {}
    for column in (*chosen, *(column for column in columns if column not in chosen)):
        reading = column in chosen or (_NOT_A_READING.isdisjoint(column.words) and column.is_numeric)
        if column.unit in ("W", "A", "V", "J") and reading:
            first = rails.setdefault(column.rail, _Rail()).columns.setdefault(column.unit, column)
            # The same quantity in two units is one reading. In one unit, it is two.
            if first is not column and first.written == column.written and not chosen and column.unit != "V":
                raise TableError(f"both {first.title} and {column.title} could be read; say which with --column")
    return rails


def _refuse_unitless(columns: Sequence[Column], rails: dict[str, _Rail], chosen: Sequence[Column]) -> None:
    if chosen or ("" in rails and rails[""].draws):
        return
    for column in columns:
        plain = not column.rail or not any(rail.draws for rail in rails.values())
        if (
            column.quantity in ("W", "A", "J")
            and column.unit not in ("W", "A", "J", "V")
            and column.is_numeric
            and plain
        ):
            raise TableError(f'{column.title} names no known unit, as "power (mW)" does; give it with --unit')


def _whole(rails: dict[str, _Rail], scopes: Sequence[Scope], chosen: Sequence[Column]) -> tuple[list[str], Scope]:
    drawing = [name for name, rail in rails.items() if rail.draws]
    if named := list(dict.fromkeys(column.rail for column in chosen if column.rail in drawing)):
        return named, next((scope for scope in scopes if re.fullmatch(scope.rails, named[0])), _WHOLE[0])
    for scope in (*scopes, *_WHOLE):
        found = [name for name in drawing if re.fullmatch(scope.rails, name)]
        if len(found) == 1 or (found and scope.text and all("W" in rails[name].columns for name in found)):
            return found, scope
    if len(drawing) > 1:
        first = [next(iter(rails[name].columns.values())) for name in drawing]
        raise TableError(
            f"{len(drawing)} rails could be the whole device's ({titles(first)}); name one with --column, "
            f"such as --column {drawing[0]}"
        )
    return drawing or ([""] if "" in rails else list(rails) if len(rails) == 1 else []), _WHOLE[0]


def _main(
    rails: dict[str, _Rail],
    whole: list[str],
    scope: Scope,
    chosen: Sequence[Column],
    options: Options,
    into: Measurement,
) -> list[Recipe]:
    recipes = []
    if len(whole) > 1:
        if not all("W" in rails[name].columns for name in whole):
            raise TableError(f"--column names several rails; name one, such as --column {whole[0]}")
        parts = [rails[name].columns["W"] for name in whole]
        recipes = [Recipe(TraceSpec(name="power", unit="W", scope=scope.kind), parts, "sum")]
    elif whole:
        rail = rails[whole[0]]
        supplies = (re.sub("^i", "v", whole[0]), *_SUPPLIES)  # `Vbat` goes with `Ibat`
        supply = next((name for name in supplies if name in rails and not rails[name].draws), None)
        if "V" not in rail.columns and supply is not None and not options.voltage:
            rail.columns["V"] = rails.pop(supply).columns["V"]
        if len(chosen) == 1 and chosen[0].unit in ("A", "J"):
            rail.columns = {u: c for u, c in rail.columns.items() if u == chosen[0].unit or u not in ("W", "J")}
        recipes = _of_rail(rail, "", scope)
    first = recipes[0] if recipes else None
    if options.voltage and (first is None or first.spec.name != "current"):
        raise TableError("--voltage is for a table with current and neither power nor voltage")
    if first and (first.spec.name == "power" or options.voltage):
        named = f"the rail {' + '.join(whole)}" if whole[0] else "what the table's main columns measure"
        into.scope = f"{scope.text or named} ({titles(first.columns)})"
    return recipes


def _of_rail(rail: _Rail, suffix: str, scope: Scope | None) -> list[Recipe]:
    def spec(unit: str, scale: float) -> TraceSpec:
        return TraceSpec(name=_NAMES[unit] + suffix, unit=unit, scale=scale, scope=scope.kind if scope else None)

    have = rail.columns
    recipes = [Recipe(spec(unit, have[unit].factor), [have[unit]]) for unit in _NAMES if unit in have]
    if "W" in have:
        return recipes
    if "A" in have and "V" in have:
        return [Recipe(spec("W", have["A"].factor * have["V"].factor), [have["A"], have["V"]], "product"), *recipes]
    return [Recipe(spec("W", have["J"].factor), [have["J"]], "energy"), *recipes] if "J" in have else recipes


def _others(columns: Sequence[Column], chosen: Sequence[Column], *, alone: bool) -> list[Recipe]:
    spans = [column for column in columns if column.unit == "s"]
    named = [column for column in spans if column.quantity == "s"]
    for latency in ([c for c in spans if c in chosen], [c for c in named if not c.rail], named, spans * alone):
        if len(latency) == 1:
            break
    else:
        latency = []
    ordered = [*latency, *(column for column in columns if column not in latency)]
    return [
        Recipe(TraceSpec(name="latency" if c in latency else c.name[:150], unit=c.unit[:40], scale=c.factor), [c])
        for c in ordered
    ]


def _distinct(recipes: Sequence[Recipe]) -> list[Recipe]:
    found: dict[str, Recipe] = {}
    for recipe in recipes:
        name = recipe.spec.name
        # The lab takes these names for watts and amperes.
        reserved = {"power": "W", "current": "A"}.get(name, recipe.spec.unit) != recipe.spec.unit
        if name in found or reserved:
            name = f"{name}_{recipe.columns[0].index + 1}"
        found[name] = Recipe(recipe.spec.model_copy(update={"name": name}), recipe.columns, recipe.how)
    return list(found.values())
