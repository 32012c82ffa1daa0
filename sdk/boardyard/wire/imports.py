"""Importing files. Samples are staged out of sight, and one commit makes the experiment."""

from typing import Annotated
from uuid import UUID

from pydantic import AwareDatetime, Field

from boardyard.wire.base import Name, Text, Wire
from boardyard.wire.reports import Condition, Measured

MOST_FILES = 1000
Labels = Annotated[dict[Name, Name], Field(max_length=100)]


class StagingRequest(Wire):
    id: UUID
    """Random, and of the caller's choice, so that the call can be repeated. The experiment gets it."""
    files: Annotated[int, Field(ge=1, le=MOST_FILES)]


class Staging(Wire):
    attempts: list[UUID]
    """For each file, what its reports are sent under."""
    lease: float
    """Seconds without a call after which all that was staged is dropped."""


class ImportedFile(Wire):
    """All of a file's run but its samples."""

    name: Name
    notes: Annotated[list[Text], Field(max_length=100)] = []
    conditions: Annotated[dict[Text, Condition], Field(max_length=1000)] = {}
    metrics: list[Measured] = []
    started_at: AwareDatetime | None = None


class ImportCommit(Wire):
    name: Name
    labels: Labels = {}
    files: list[ImportedFile]
    repeats: bool = False
    """The files are repeats of one measurement. Otherwise each of several is a value of the parameter `file`."""


class PendingImport(Wire):
    """The lab is still at it. `GET /imports/{id}` waits on."""

    id: UUID
