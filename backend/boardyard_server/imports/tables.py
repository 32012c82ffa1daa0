from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import ARRAY, ForeignKey, Uuid
from sqlalchemy.orm import Mapped, mapped_column

from boardyard_server.database.base import Base, ModelJson


class Upload(BaseModel):
    """What came with a file that the lab is to read."""

    file: str
    about: dict[str, Any]
    """Fields of `ImportCommit`."""
    options: dict[str, Any]
    actor: str | None
    address: str | None


class Import(Base):
    """One that is not committed. Whoever changes it or its attempts locks this row first."""

    __tablename__ = "imports"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    """Its experiment's, once there is one."""
    owner_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))
    attempts: Mapped[list[UUID]] = mapped_column(ARRAY(Uuid), default=list)
    """One for each file. They have ended and have no run, so nothing schedules, settles or lists them."""
    expires_at: Mapped[datetime]
    blob: Mapped[str | None]
    """An uploaded file that is still to be read."""
    upload: Mapped[Upload | None] = mapped_column(ModelJson(Upload))
    tries: Mapped[int] = mapped_column(default=0)
    """How often a worker has begun to read it."""
    problems: Mapped[list[Any] | None]
    """Why the file was refused, until its sender has heard."""
