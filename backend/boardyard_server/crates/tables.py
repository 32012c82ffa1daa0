from datetime import datetime
from uuid import UUID

from sqlalchemy import ForeignKey, func
from sqlalchemy.orm import Mapped, mapped_column

from boardyard_server.database.base import Base


class Crate(Base):
    """Its experiment came from another lab."""

    __tablename__ = "crates"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True)
    digest: Mapped[str]
    """The SHA-256 of its list of checksums."""
    author: Mapped[str]
    """The owner in the lab that ran it, by the crate's word."""
    imported_at: Mapped[datetime] = mapped_column(server_default=func.now())
    """Retention counts from here, or an old experiment would be deleted on arrival."""
