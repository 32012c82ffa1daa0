"""Summaries, checks, history, imports and reruns."""

from boardyard_server.database.scripts import run_scripts

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    run_scripts(revision)
