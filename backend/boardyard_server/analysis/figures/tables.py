from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from boardyard_server.database.base import Base


class PackedRun(Base):
    """A passed run that is no warm-up. Only triggers write it, in the form that `packing` describes."""

    __tablename__ = "figures"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    head: Mapped[bytes]
    cells: Mapped[bytes]


class Legend(Base):
    """The words that an experiment's packed runs share."""

    __tablename__ = "figure_legends"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True)
    key: Mapped[int] = mapped_column(primary_key=True)
    """A hash of the legend."""
    legend: Mapped[str]
