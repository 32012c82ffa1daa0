from typing import Any
from uuid import UUID

from sqlalchemy import ARRAY, JSON, BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from boardyard_server.database.base import Base


class PointRepeats(Base):
    """A point of an experiment whose repeats are adaptive. Other experiments have none."""

    __tablename__ = "point_repeats"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True)
    point: Mapped[int] = mapped_column(primary_key=True)
    numbers: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    """Of its runs so far, without the warm-ups."""
    at_max: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    """A `PointAtMax`, if it ended so."""
