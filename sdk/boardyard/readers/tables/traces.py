"""From a table to a measurement."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.readers.supply import add_power
from boardyard.readers.tables.columns import choose_clock, holds_moments, runs_forward, settle_units, titles
from boardyard.readers.tables.decimals import codes_of, in_last_digits
from boardyard.readers.tables.devices import Values
from boardyard.readers.tables.dialects import Clues, dialect_of
from boardyard.readers.tables.energies import Energies
from boardyard.readers.tables.exported import is_exported, read_exported, source_of
from boardyard.readers.tables.headings import Column, parse_headings
from boardyard.readers.tables.layout import Recipe, lay_out
from boardyard.readers.tables.mistake import TableError
from boardyard.readers.tables.pauses import Pauses, with_gaps
from boardyard.readers.tables.rows import Rows
from boardyard.readers.tables.slower import Held, held
from boardyard.readers.tables.strays import in_line
from boardyard.readers.tables.table import Table
from boardyard.traces.chunk import MAX_SAMPLES, Array, Chunk, Grid

TABLE_OPTIONS = (
    *("columns", "time_column", "time_unit", "date_order", "rate", "devices", "longest_step"),
    *("column", "unit", "voltage", "decimal", "energy", "counter_range"),
)
_LARGE_BYTES = 16 << 20


def measure(source: SourceFile, options: Options, opened: Callable[[Measurement], Table]) -> Measurement:
    into = Measurement([], iter(()))
    with _refusing(source, None):
        table = opened(into)
    with _refusing(source, table.line):
        if not table.sample:
            raise TableError("no samples follow the header")
        every = parse_headings(table.headings, table.sample)
        if is_exported(every) and options.model_dump(include=set(TABLE_OPTIONS), exclude_defaults=True) == {}:
            into.chunks = _cut(source, table, read_exported(table, every, into))
            return into
        dialect = dialect_of(Clues(every, options, source.name))
        into.format = f"{dialect.name} {table.kind}" if dialect.name else f"{table.kind} table"
        into.assumed += dialect.assumed
        clock = choose_clock(dialect.columns, options)
        columns = [column for column in dialect.columns if _may_be_read(column, clock, options)]
        columns = settle_units(columns, options, into.assumed, known_tool=bool(dialect.name))
        if source.size > _LARGE_BYTES:
            columns = [in_last_digits(column) for column in columns]
        if dialect.devices:
            columns = dialect.devices.columns([column for column in columns if column != dialect.devices.key])
        elif options.devices and options.devices > 1:
            raise TableError(f"--devices is for rows of several devices in turn, which this {into.format} lacks")
        recipes = lay_out(columns, dialect.scopes, options, into)
        if (options.energy or options.counter_range) and all(recipe.how != "energy" for recipe in recipes):
            raise TableError("--energy and --counter-range are for a column of energy; name it with --column")
        if options.longest_step and not (clock and any(map(_is_integrated, recipes))):
            raise TableError("--longest-step is for rows with times and with power, current or voltage")
        read = [column for recipe in recipes for column in recipe.columns]
        rows = Rows(table, clock, read, dialect.devices, options, into)
    into.traces = [r.spec if r.how == "energy" else r.spec.model_copy(update={"rate": options.rate}) for r in recipes]
    if is_exported(every):
        into.traces = [spec.model_copy(update={"source": source_of(every)}) for spec in into.traces]
    into.understood += [*table.understood, *_explained(clock, recipes, options)]
    used = {column.index for column in (*clock, *read)}
    if unused := [column for column in every if column.index not in used and column.heading]:
        into.understood.append(f"Not read: {titles(unused)}.")
    if dialect.devices and (
        silent := [c for c in columns if c.unit == "W" and not c.is_numeric and "limit" not in c.words]
    ):
        into.notes.append(f"No number is in the first rows of {titles(silent)}, which is left out.")

    slower = {c: found for c in read if not dialect.devices and (found := held(c, table.sample))}
    into.assumed += [f"{c.title} is read once in {h.every} rows, and holds until then." for c, h in slower.items()]
    holds = {column.key: hold for column, hold in slower.items()}
    into.chunks = _cut(source, table, _chunks(rows, recipes, holds, options, into, doubted=not dialect.name))
    if recipes[0].spec.name == "current":
        add_power(into, options.voltage)
    return into


def _cut(source: SourceFile, table: Table, chunks: Iterator[tuple[str, Chunk]]) -> Iterator[tuple[str, Chunk]]:
    with _refusing(source, table.line):
        for name, chunk in chunks:
            parts = -(-len(chunk) // MAX_SAMPLES)
            for part in range(parts):
                yield name, chunk[len(chunk) * part // parts : len(chunk) * (part + 1) // parts]


@contextmanager
def _refusing(source: SourceFile, header_line: int | None) -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise source.refusal(error.line or header_line, str(error)) from error


def _may_be_read(column: Column, clock: Sequence[Column], options: Options) -> bool:
    if any(column.index == other.index for other in clock) or holds_moments(column):
        return False
    return not (column.is_clock and runs_forward(column)) or options.column == column.heading


def _explained(clock: Sequence[Column], recipes: Sequence[Recipe], options: Options) -> list[str]:
    said = [f"Times are {titles(clock)}." if clock else f"Rows are {options.rate:g} a second."]
    for recipe in recipes[:8]:
        source = {
            "read": titles(recipe.columns),
            "product": " times ".join(column.title for column in recipe.columns),
            "sum": f"the sum of {titles(recipe.columns)}",
            "energy": f"from {titles(recipe.columns)}, as {'shares' if options.energy == 'per-row' else 'a counter'}",
        }
        said.append(f"The trace {recipe.spec.name} is {source[recipe.how]}.")
    if len(recipes) > 8:
        said.append(f"Traces from further columns: {len(recipes) - 8}.")
    return said


def _chunks(
    rows: Rows,
    recipes: Sequence[Recipe],
    holds: Mapping[tuple[int, str], Held],
    options: Options,
    into: Measurement,
    *,
    doubted: bool,
) -> Iterator[tuple[str, Chunk]]:
    energies = {r.spec.name: Energies(r.columns[0], options, doubted=doubted) for r in recipes if r.how == "energy"}
    grid = Grid(0, 1e9 / options.rate) if options.rate else None
    columns = {column.key: column for recipe in recipes for column in recipe.columns}
    pauses = Pauses(options.longest_step) if not grid and any(map(_is_integrated, recipes)) else None
    for times, numbers in in_line(rows, into.notes):
        when = grid or times
        gaps = pauses.find(times) if pauses else None
        numbers |= {key: hold.fill(numbers[key]) for key, hold in holds.items()}
        values = {key: codes_of(column, numbers[key]) for key, column in columns.items()}
        for recipe in recipes:
            codes = _codes(recipe, values)
            if recipe.how == "energy":
                yield recipe.spec.name, energies[recipe.spec.name].add(Chunk(codes, when).times(), codes)
            elif gaps and len(gaps[0]) and _is_integrated(recipe):
                yield recipe.spec.name, with_gaps(codes, times, *gaps)
            else:
                yield recipe.spec.name, Chunk(codes, when)
        grid = grid and grid.after(len(times))
    into.notes += pauses.notes() if pauses else []
    for name, energy in energies.items():
        yield name, energy.finish()
        if options.energy != "per-row":
            into.notes += energy.counter.notes()


def _is_integrated(recipe: Recipe) -> bool:
    """A counter goes on counting through a pause, and latencies come when they come."""
    return recipe.how != "energy" and recipe.spec.unit in ("W", "A", "V")


def _codes(recipe: Recipe, values: Values) -> Array:
    first, *others = (values[column.key] for column in recipe.columns)
    with np.errstate(invalid="ignore", over="ignore"):
        if recipe.how == "sum":
            return np.sum([values[column.key] * column.factor for column in recipe.columns], axis=0)
        return np.asarray(first * others[0]) if recipe.how == "product" else first
