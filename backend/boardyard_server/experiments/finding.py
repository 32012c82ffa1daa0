"""An experiment by its id or its name."""

from uuid import UUID

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from boardyard.documents.tree import quote
from boardyard.errors import NotFoundError
from boardyard_server.experiments.tables import Experiment

NEWEST_FIRST = Experiment.submitted_at.desc(), Experiment.number.desc()


def find(db: Session, id_or_name: str, *among: ColumnElement[bool]) -> Experiment:
    """A name means the newest experiment that has it, of those that `among` allows."""
    try:
        query = select(Experiment).where(Experiment.id == UUID(id_or_name))
    except ValueError:
        query = select(Experiment).where(Experiment.name == id_or_name, *among).order_by(*NEWEST_FIRST)
    if (found := db.scalar(query.limit(1))) is None:
        raise NotFoundError(f"there is no experiment {quote(id_or_name, 200)}")
    return found
