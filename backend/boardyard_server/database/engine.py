"""Connections to PostgreSQL."""

import math
import time
from collections.abc import Iterable
from enum import IntEnum
from select import POLLIN, poll
from typing import Any, cast
from uuid import UUID

import psycopg
import sqlalchemy
from sqlalchemy import ARRAY, ColumnElement, Engine, SQLColumnExpression, Uuid, any_, event, func, literal, select
from sqlalchemy.orm import Session
from sqlalchemy.pool import ConnectionPoolEntry

OUTAGES = (psycopg.OperationalError, sqlalchemy.exc.OperationalError, sqlalchemy.exc.TimeoutError)
"""What is raised while PostgreSQL is away or overloaded. The same call may work later."""
_TRUSTED_SECONDS = 1.0
_IDS = ARRAY(Uuid)
_TAKE_LOCK = sqlalchemy.text("SELECT pg_advisory_xact_lock(:kind, 0)")
_TRY_LOCKS = sqlalchemy.text(
    "SELECT id FROM unnest(CAST(:ids AS uuid[])) AS id WHERE pg_try_advisory_xact_lock(:kind, hashtext(id::text))"
)


class Lock(IntEnum):
    """The kinds of advisory lock."""

    MIGRATE = 1
    SCHEDULE = 2
    SETTLE = 3
    RECORD = 4
    BUILD = 5
    BUILDING_HOST = 6
    CRATE = 16
    IMPORT = 17
    EVENTS = 20
    DELIVER = 21


def connect(url: str) -> Engine:
    def open_connection() -> psycopg.Connection[Any]:
        connection = psycopg.connect(url, connect_timeout=5, autocommit=True)
        # An acknowledgement promises a durable commit, whatever the database's own default is.
        # A prepared statement keeps the plan that it got while its table was small, so that must not be a scan.
        connection.execute(
            "SET TIME ZONE 'UTC'; SET jit = off; SET enable_seqscan = off; "
            "SELECT set_config('synchronous_commit', 'on', false) "
            "WHERE current_setting('synchronous_commit') = 'off'"
        )
        connection.autocommit = False
        return connection

    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://", creator=open_connection, pool_size=20, max_overflow=10, pool_use_lifo=True
    )

    @event.listens_for(engine, "checkin")
    def note_time(_: object, entry: ConnectionPoolEntry) -> None:
        entry.info["used"] = time.monotonic()

    @event.listens_for(engine, "checkout")
    def check(connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
        """A server that ends a connection says so, and one that was just in use needs no other ping."""
        try:
            if time.monotonic() - entry.info.get("used", math.inf) > _TRUSTED_SECONDS or _has_news(connection):
                engine.dialect.do_ping(connection)
        except psycopg.Error as error:
            raise sqlalchemy.exc.DisconnectionError from error

    return engine


def _has_news(connection: psycopg.Connection[Any]) -> bool:
    watch = poll()
    watch.register(connection.fileno(), POLLIN)
    return bool(watch.poll(0))


def among(column: SQLColumnExpression[UUID], ids: Iterable[UUID]) -> ColumnElement[bool]:
    """As `in_`, but it is one statement for any number of them, which PostgreSQL plans once."""
    return column == any_(literal(list(ids), _IDS))


def binary_cursor(db: Session) -> psycopg.Cursor[Any]:
    """For bulk bytes, in the session's transaction: SQLAlchemy would have them sent as hexadecimal text."""
    db.flush()
    return cast("psycopg.Connection[Any]", db.connection().connection.driver_connection).cursor(binary=True)


def take_lock(db: Session, kind: Lock) -> None:
    """Until the transaction ends."""
    db.execute(_TAKE_LOCK, {"kind": kind.value})


def try_locks(db: Session, kind: Lock, ids: Iterable[UUID]) -> list[UUID]:
    """Those whose locks it got."""
    return list(db.scalars(_TRY_LOCKS, {"kind": kind.value, "ids": list(ids)}))


def wait_for_lock(db: Session, kind: Lock, name: str) -> None:
    db.execute(select(func.pg_advisory_xact_lock(kind.value, func.hashtext(name))))


def try_lock(db: Session, kind: Lock, name: str) -> bool:
    return bool(db.scalar(select(func.pg_try_advisory_xact_lock(kind.value, func.hashtext(name)))))
