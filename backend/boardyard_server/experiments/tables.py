from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from pydantic import BaseModel
from sqlalchemy import FetchedValue, ForeignKey, Identity, Index, func
from sqlalchemy.orm import Mapped, mapped_column

from boardyard.wire.base import State
from boardyard_server.database.base import Base, ModelJson, ModelsJson
from boardyard_server.scheduler.needs import Needs
from boardyard_server.scheduler.terms import Terms


class Use(BaseModel, frozen=True):
    """A built-in workload that the lab builds."""

    workload: str
    content_hash: str
    """Of its sources, as they were at submission."""


class Experiment(Base):
    """The trigger `count_runs` keeps `version`, `finished_at` and the count of each state in step with the runs."""

    __tablename__ = "experiments"
    __table_args__ = (
        Index("experiments_by_time", "submitted_at", "number"),
        Index("experiments_by_owner", "owner_id", "submitted_at", "number"),
        Index("experiments_by_state", "state", "submitted_at", "number"),
        Index("experiments_by_name", "name", "submitted_at", "number"),
        Index("experiments_by_owner_and_name", "owner_id", "name", "submitted_at", "number"),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    number: Mapped[int] = mapped_column(Identity(), unique=True)
    name: Mapped[str]
    owner_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    definition: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    """A recording has none, and no lanes."""
    labels: Mapped[dict[str, Any]] = mapped_column(deferred=True, server_default="{}")
    """An import's. Any other experiment's are in its definition."""
    terms: Mapped[Terms] = mapped_column(ModelJson(Terms), server_default="{}")
    deadline_at: Mapped[datetime | None]
    """When the runs that still wait are given up."""
    held: Mapped[str | None]
    """Why it may not start yet."""
    use: Mapped[str | None]
    """The names in `uses`, for lists."""
    uses: Mapped[dict[str, Use]] = mapped_column(ModelsJson(Use), server_default="{}")
    """By role."""
    submitted_at: Mapped[datetime] = mapped_column(server_default=func.now())
    finished_at: Mapped[datetime | None]
    version: Mapped[int] = mapped_column(default=0)
    queued: Mapped[int] = mapped_column(default=0)
    running: Mapped[int] = mapped_column(default=0)
    passed: Mapped[int] = mapped_column(default=0)
    failed: Mapped[int] = mapped_column(default=0)
    broken: Mapped[int] = mapped_column(default=0)
    cancelled: Mapped[int] = mapped_column(default=0)
    state: Mapped[State] = mapped_column(server_default=FetchedValue(), server_onupdate=FetchedValue())
    """PostgreSQL works it out from the counts. Once all runs are over, it is the worst of theirs."""


class Lane(Base):
    """One value of an experiment's board axis. Without that axis, an experiment has only lane 0."""

    __tablename__ = "lanes"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    label: Mapped[str | None]
    """What results call it. None without a board axis."""
    needs: Mapped[dict[str, Needs]] = mapped_column(ModelsJson(Needs))
    """By role, in the order written. A plain experiment has the one role ""."""
