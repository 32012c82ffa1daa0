from typing import Any
from uuid import UUID

from sqlalchemy import JSON, ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from boardyard_server.database.base import Base

FORMAT = 1


class Judgement(Base):
    """Each experiment that has checks gets one at its submission."""

    __tablename__ = "judgements"
    __table_args__ = (Index("judgements_open", "experiment_id", postgresql_where=text("passed IS NULL")),)

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True)
    format: Mapped[int] = mapped_column(default=FORMAT)
    """Of `baselines` and `results`."""
    coverage: Mapped[float]
    """The setting `least_coverage`, as it was at the submission."""
    baselines: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    """By a check's name, a copy of its baseline's figures, which so outlive that experiment."""
    results: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    """Each `CheckResult`, once all runs are over. From then on they do not change."""
    passed: Mapped[bool | None]
    """Whether all checks did. It is set with `results`."""
    regressed: Mapped[bool] = mapped_column(default=False)
    """It has a check against a baseline that has not passed, or not yet."""
