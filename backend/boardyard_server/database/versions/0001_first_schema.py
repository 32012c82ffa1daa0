"""The first schema."""

from boardyard_server.database.scripts import run_scripts

revision = "0001"
down_revision = None


def upgrade() -> None:
    run_scripts(revision)
