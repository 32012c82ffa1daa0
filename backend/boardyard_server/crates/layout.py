"""What a crate holds, and under which names. docs/reproducing.md describes the format."""

from typing import Literal
from uuid import UUID

from boardyard.errors import InputError
from boardyard.wire.base import Name, Wire

VERSION = 1
METADATA = "ro-crate-metadata.json"
HEAD = "boardyard.json"
CHECKSUMS = "checksums.sha256"
"""As `sha256sum` writes them, of everything but the metadata, which RO-Crate tools may rewrite."""
DEFINITION = "experiment.json"
RESULTS = "results.json"
TRACES = "traces.bin"
RECORDS, LOGS, FILES = "records/", "logs/", "files/"


class Head(Wire):
    format: Literal["boardyard-crate"] = "boardyard-crate"
    version: int
    release: Name
    """Of the Boardyard that wrote it."""
    experiment_id: UUID
    author: Name


def records_of(table: str) -> str:
    return f"{RECORDS}{table}.jsonl"


def log_of(attempt_or_build: object) -> str:
    return f"{LOGS}{attempt_or_build}.log"


def content_of(sha256: str) -> str:
    return f"{FILES}{sha256}"


def refusal(fault: str) -> InputError:
    return InputError(f"the crate is damaged or was changed: {fault}; export it again")
