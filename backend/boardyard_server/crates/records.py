"""Which rows a crate carries, and what each of their values may be."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple
from uuid import UUID

import sqlalchemy
from pydantic import AwareDatetime, BaseModel, Field, FiniteFloat, NonNegativeInt, create_model

from boardyard.architectures import Architecture
from boardyard.experiment.roles import MOST_ROLES, RoleName
from boardyard.sources import Source
from boardyard.wire.base import Clock, Name, RelativePath, Sha256, State, Unit
from boardyard.wire.checks import CheckResult, PointAtMax
from boardyard.wire.imports import Labels
from boardyard.wire.results import DerivedMetric, Metric, TraceSummary
from boardyard_server.analysis.checks.baselines import Baseline
from boardyard_server.analysis.checks.tables import FORMAT, Judgement
from boardyard_server.builds.tables import Build, BuiltFile
from boardyard_server.chains.inputs import FOLDER
from boardyard_server.chains.tables import Input
from boardyard_server.database.base import Base, ModelJson, ModelsJson
from boardyard_server.experiments.tables import Experiment, Lane
from boardyard_server.files.tables import Artifact, WorkloadFile
from boardyard_server.repeats.tables import PointRepeats
from boardyard_server.reruns.tables import Rerun
from boardyard_server.runs.tables import Attempt, OwnMetric, Run

_Moment = Annotated[AwareDatetime, Field(gt=datetime(1000, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]
_Words = Annotated[str, Field(max_length=100_000)]
_Value = bool | int | FiniteFloat | str
_Ended = Literal["passed", "failed", "broken", "cancelled"]
_PLAIN: dict[type, object] = {
    bool: bool,
    int: int,
    float: FiniteFloat,
    str: _Words,
    list: Annotated[list[_Words], Field(max_length=10_000)],
    datetime: _Moment,
    UUID: UUID,
    State: _Ended,
}


class Parent(NamedTuple):
    """Two conditions on a row `it` for being part of the experiment `%(experiment)s`."""

    among: str
    """For finding all such rows."""
    owned: str
    """For checking a few, at a cost that does not grow with the experiment."""


_RUNS = "SELECT id FROM runs WHERE experiment_id = %(experiment)s"
_BUILDS = """SELECT id FROM experiment_builds JOIN builds ON id = build_id
    WHERE experiment_id = %(experiment)s AND finished_at IS NOT NULL"""
_EXPERIMENT = Parent(*["it.experiment_id = %(experiment)s"] * 2)
_RUN = Parent(f"it.run_id IN ({_RUNS})", "(SELECT experiment_id FROM runs WHERE id = it.run_id) = %(experiment)s")
OF_AN_ATTEMPT = Parent(
    f"it.attempt_id IN (SELECT id FROM attempts WHERE run_id IN ({_RUNS}))",
    """(SELECT experiment_id FROM runs
        WHERE id = (SELECT run_id FROM attempts WHERE id = it.attempt_id)) = %(experiment)s""",
)
_BUILD = Parent(*[f"it.build_id IN ({_BUILDS})"] * 2)


@dataclass(frozen=True)
class Carried:
    """A table, with every column that is not `local`. A new column is therefore carried unless it is listed."""

    model: type[Base]
    parent: Parent
    kinds: Mapping[str, object] = field(default_factory=dict)
    """What a value may be, where its column's type does not say enough. Every plain JSON column needs one."""
    local: tuple[str, ...] = ()
    """Columns that mean something only in their own lab."""
    computed: Mapping[str, str] = field(default_factory=dict)
    """SQL for values that stand in for local columns."""
    order: str | None = None

    @property
    def name(self) -> str:
        return str(self.model.__tablename__)

    @property
    def columns(self) -> list[sqlalchemy.Column[Any]]:
        return [column for column in Base.metadata.tables[self.name].columns if column.name not in self.local]

    @property
    def query(self) -> str:
        """It gives each row as a line of JSON, in an order that is the same in any lab."""
        keys = Base.metadata.tables[self.name].primary_key
        order = self.order or ", ".join(_sortable(key) for key in keys)
        values = [f'it."{column.name}"' for column in self.columns]
        values += [f"{sql} AS {name}" for name, sql in self.computed.items()]
        rows = f"SELECT {', '.join(values)} FROM {self.name} AS it WHERE {self.parent.among} ORDER BY {order}"
        return f"SELECT translate(row_to_json(record)::text, E'\\r\\n', '  ') FROM ({rows}) AS record"

    @cached_property
    def shape(self) -> type[BaseModel]:
        """A column with a default may be absent, as it is from a crate that is older than the column."""
        fields: dict[str, Any] = {name: (self.kinds[name], ...) for name in self.computed}
        for column in self.columns:
            kind = self.kinds.get(column.name) or _kind_of(column)
            optional = column.name not in self.kinds and (column.nullable or column.server_default is not None)
            fields[column.name] = (kind, None if optional else ...)
        return create_model(self.name, **fields)


def _sortable(key: sqlalchemy.Column[Any]) -> str:
    return f'it."{key.name}"' + (' COLLATE "C"' if isinstance(key.type, sqlalchemy.Text) else "")


def _kind_of(column: sqlalchemy.Column[Any]) -> object:
    kind: Any
    if isinstance(column.type, ModelJson):
        kind = column.type.model
    elif isinstance(column.type, ModelsJson):
        kind = dict[str, column.type.model]  # type: ignore[name-defined]
    elif isinstance(column.type, sqlalchemy.JSON):
        raise TypeError(f"{column} needs an entry in `kinds`, which says what its JSON may hold")
    else:
        kind = _PLAIN[column.type.python_type]
    return kind | None if column.nullable else kind


_FILE = {"path": RelativePath, "sha256": Sha256}
_COUNTS = {state.value: NonNegativeInt if state.final else Literal[0] for state in State}

EXPERIMENT = Carried(
    Experiment,
    Parent(*["it.id = %(experiment)s"] * 2),
    {"name": Name, "labels": Labels, "submitted_at": _Moment, "finished_at": _Moment, **_COUNTS},
    local=("number", "owner_id", "definition", "deadline_at", "held", "state"),
)
RUNS = Carried(
    Run,
    _EXPERIMENT,
    {
        "params": dict[str, _Value],
        "metrics": dict[str, DerivedMetric | Metric],
        "traces": list[TraceSummary],
        **dict.fromkeys(("number", "position", "lane", "point", "repeat"), NonNegativeInt),
    },
    order="it.number",
)
ATTEMPTS = Carried(
    Attempt,
    _RUN,
    {
        "agent": Annotated[int, Field(ge=1, le=MOST_ROLES)] | None,
        "run_id": UUID,
        "board": Name | None,
        "role": RoleName | Literal[""],
        "source": Source,
        "conditions": dict[str, _Value],
        "ended_at": _Moment,
        "outcome": _Ended,
        **dict.fromkeys(("anchor_clock", "origin", "stopped_clock"), Clock | None),
    },
    local=("agent_id", "lease_until", "standing", "results", "revision", "settle_at"),
    # Roles that had one agent share its clock, and that is all that results need to know of agents.
    computed={
        "agent": "CASE WHEN agent_id IS NOT NULL THEN dense_rank() OVER (PARTITION BY crew ORDER BY agent_id) END"
    },
)
BUILDS = Carried(
    Build,
    Parent(f"it.id IN ({_BUILDS})", "NOT it.cached"),
    {"workload": Name, "content_hash": Name, "architecture": Architecture, "finished_at": _Moment},
    local=("cached", "tries", "wanted_at"),
)
BUILT_FILES = Carried(BuiltFile, _BUILD, _FILE)
OF_RUNS = (
    Carried(Lane, _EXPERIMENT, {"label": Annotated[str, Field(min_length=1, max_length=10_000)] | None}),
    Carried(Rerun, _EXPERIMENT),
    RUNS,
    ATTEMPTS,
    Carried(PointRepeats, _EXPERIMENT, {"numbers": list[NonNegativeInt], "at_max": PointAtMax | None}),
    Carried(
        Judgement,
        _EXPERIMENT,
        # One that is still open would be concluded here, and publish the experiment's end.
        {
            "format": Annotated[int, Field(ge=FORMAT, le=FORMAT)],
            "baselines": dict[str, Baseline],
            "results": list[CheckResult],
            "passed": bool,
        },
    ),
    Carried(OwnMetric, OF_AN_ATTEMPT, {"name": Name, "unit": Unit, "source": Source}),
)
OF_FILES = (
    Carried(WorkloadFile, _EXPERIMENT, {"sha256": Sha256}),
    Carried(Input, _EXPERIMENT, _FILE | {"path": Annotated[RelativePath, Field(pattern=f"^{FOLDER}/")]}),
    Carried(Artifact, OF_AN_ATTEMPT, _FILE),
    BUILT_FILES,
)
"""Each row has a `sha256`, whose content the crate holds."""
CARRIED = (EXPERIMENT, *OF_RUNS, BUILDS, *OF_FILES)
"""In an order in which they can be inserted."""

CARRIED_OTHERWISE = {
    "logs": "as text",
    "build_logs": "as text",
    "traces": "with their chunks",
    "chunks": "with their traces",
    "trace_cells": "worked out again from the chunks",
    "experiment_builds": "they follow from the builds",
    "figures": "triggers make them of the runs",
    "figure_legends": "likewise, with the types of the boards",
    "crates": "the author is in the crate's head",
}
LEFT_OUT = {
    "queues": "the scheduler's",
    "placements": "the scheduler's",
    "retries": "the scheduler's",
    "links": "only a follower that waits has one",
}
"""With the two above, these are all the tables that hang off an experiment, as a test checks."""
