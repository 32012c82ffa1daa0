from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from boardyard_server.database.base import Base


class Rerun(Base):
    __tablename__ = "reruns"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True)
    original_id: Mapped[UUID]
    """No foreign key, as the original may be deleted, or be in another lab."""
