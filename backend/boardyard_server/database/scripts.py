"""A migration's SQL, which is the files of the folder that has its number, in the order of their names."""

from pathlib import Path

from alembic import op


def run_scripts(revision: str) -> None:
    for part in sorted((Path(__file__).with_name("versions") / revision).glob("*.sql")):
        op.get_bind().exec_driver_sql(part.read_text())
