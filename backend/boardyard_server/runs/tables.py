from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from boardyard.wire.base import State
from boardyard.wire.crews import Standing
from boardyard_server.database.base import Base, ModelJson


class Run(Base):
    __tablename__ = "runs"
    __table_args__ = (UniqueConstraint("experiment_id", "number"),)

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"))
    position: Mapped[int]
    """Its place in its experiment's queue, from 0."""
    number: Mapped[int] = mapped_column(server_default="0")
    """Its place in its experiment's results, from 0: pass by pass, each in the order of the grid."""
    lane: Mapped[int] = mapped_column(server_default="0")
    point: Mapped[int] = mapped_column(server_default="0")
    """Its point's number in the grid. No two lanes share a number."""
    warmup: Mapped[bool] = mapped_column(server_default="false")
    params: Mapped[dict[str, Any]]
    repeat: Mapped[int]
    state: Mapped[State]
    stop_requested: Mapped[bool] = mapped_column(server_default="false")
    attempt_id: Mapped[UUID | None]
    """The attempt that speaks for the run."""
    finished_at: Mapped[datetime | None]
    reason: Mapped[str | None]
    metrics: Mapped[dict[str, Any]] = mapped_column(server_default="{}")
    """As in the results document, and so are `traces`."""
    traces: Mapped[list[Any]] = mapped_column(server_default="[]")
    time_error: Mapped[float | None]


class Attempt(Base):
    """One try at a run. Its id is the token of its lease.

    Whoever changes an attempt, its traces or its run locks this row first.
    """

    __tablename__ = "attempts"

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    run_id: Mapped[UUID] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True, nullable=True)
    """Null only while an import stages it, when nothing but that import finds it."""
    agent_id: Mapped[UUID | None] = mapped_column(ForeignKey("agents.id"))
    """None for a recording, and so is `board`."""
    board: Mapped[str | None]
    role: Mapped[str] = mapped_column(default="", server_default="")
    """Empty in a run without roles."""
    crew: Mapped[UUID] = mapped_column(index=True, default=lambda row: row.get_current_parameters()["id"])
    """What the attempts of one try share: the id of the first role's, which is the run's `attempt_id`."""
    lease_until: Mapped[datetime]
    anchor_clock: Mapped[int | None]
    """What the agent's clock read at `anchor_at` on the server's. None until the agent has accepted it."""
    anchor_at: Mapped[datetime | None]
    clock_offset: Mapped[int | None]
    """As `Timed` gives it, and so is `offset_error`."""
    offset_error: Mapped[int | None]
    standing: Mapped[Standing | None] = mapped_column(ModelJson(Standing))
    results: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    """A role's metrics and traces, once it is settled. The run gets them when all its roles are."""
    origin: Mapped[int | None]
    """On the agent's clock, when the command began, and until then the anchor. See also `crews.origins`."""
    started_at: Mapped[datetime | None]
    stopped_clock: Mapped[int | None]
    source: Mapped[str] = mapped_column(server_default="measured")
    """Of the command's duration."""
    conditions: Mapped[dict[str, Any]] = mapped_column(server_default="{}", deferred=True)
    ended_at: Mapped[datetime | None]
    """From then on the lease is over, the board is free, and `outcome` and `reason` do not change."""
    outcome: Mapped[State | None]
    board_fault: Mapped[bool] = mapped_column(default=False, server_default="false")
    """The agent blames the board, or what is wired to it, for a broken attempt."""
    reason: Mapped[str | None]
    notes: Mapped[list[str]] = mapped_column(default=list)
    log_bytes: Mapped[int] = mapped_column(default=0)
    revision: Mapped[int] = mapped_column(default=0)
    """Grows whenever the results of an attempt that has ended need to be worked out again."""
    settle_at: Mapped[datetime | None]
    """Set while they do: from when the sweep may take it that the task was lost."""


class LogPiece(Base):
    __tablename__ = "logs"

    attempt_id: Mapped[UUID] = mapped_column(ForeignKey("attempts.id", ondelete="CASCADE"), primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class OwnMetric(Base):
    """A metric as the workload gave it."""

    __tablename__ = "metrics"

    attempt_id: Mapped[UUID] = mapped_column(ForeignKey("attempts.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[float | None]
    unit: Mapped[str]
    source: Mapped[str]
