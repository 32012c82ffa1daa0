from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from boardyard.wire.base import State
from boardyard_server.database.base import Base


class Build(Base):
    """Whoever makes one, changes its state or deletes it holds the scheduler's lock.

    One that failed is never used again: the next experiment gets a new one.
    """

    __tablename__ = "builds"

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    workload: Mapped[str]
    content_hash: Mapped[str]
    architecture: Mapped[str]
    cached: Mapped[bool] = mapped_column(server_default="true")
    """False for one that came in a crate, which only that experiment and its reruns get."""
    state: Mapped[State] = mapped_column(default=State.QUEUED)
    reason: Mapped[str | None]
    tries: Mapped[int] = mapped_column(default=0)
    """How often a worker has begun it. Only the latest may write to it."""
    log_bytes: Mapped[int] = mapped_column(default=0)
    wanted_at: Mapped[datetime]
    """When an experiment last asked for it."""
    finished_at: Mapped[datetime | None]


class ExperimentBuild(Base):
    __tablename__ = "experiment_builds"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True)
    build_id: Mapped[UUID] = mapped_column(ForeignKey("builds.id"), primary_key=True, index=True)


class BuildLogPiece(Base):
    __tablename__ = "build_logs"

    build_id: Mapped[UUID] = mapped_column(ForeignKey("builds.id", ondelete="CASCADE"), primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class BuiltFile(Base):
    __tablename__ = "built_files"

    build_id: Mapped[UUID] = mapped_column(ForeignKey("builds.id", ondelete="CASCADE"), primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    sha256: Mapped[str] = mapped_column(ForeignKey("files.sha256"), index=True)
    size: Mapped[int]
    executable: Mapped[bool]
