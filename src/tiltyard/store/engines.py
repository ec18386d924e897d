"""Connecting to a SQLite file or a PostgreSQL URL, without harming what is not a save."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Engine, QueuePool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from tiltyard.errors import Refused, Remedy, missing_extra

APPLICATION_ID = int.from_bytes(b"Tilt")  # in the header of every save file
PATIENCE = 30  # seconds to wait for another writer
CONNECTIONS = 8  # to PostgreSQL, from one process


def is_url(target: str) -> bool:
    """A mistyped one counts too, or a message about a missing file would show its password."""
    return bool(re.search(r"://|^postgres(ql)?:|\bpassword=", target))


def label(target: str) -> str:
    """The target as messages show it. A password may stand before an @ or after a ?."""
    if not is_url(target):
        return target
    url = make_url(target)
    return URL.create("postgresql", None, None, url.host, url.port, url.database).render_as_string()


def postgres_engine(target: str) -> Engine:
    try:
        if not re.fullmatch(r"postgres(ql)?(\+psycopg)?://([^@?]*@)?[^@]*", target):
            raise ValueError
        url = make_url(target).set(drivername="postgresql+psycopg")
        url = url.set(query={"connect_timeout": "10", "client_encoding": "utf8", **url.query})
        return create_engine(
            url,
            isolation_level="AUTOCOMMIT",  # a read is then one round trip; writers say BEGIN
            pool_size=CONNECTIONS,
            max_overflow=0,  # it is quicker to wait for a connection than to open one
            hide_parameters=True,
        )
    except (ArgumentError, ValueError):
        raise Refused(
            "can't read that URL; write postgresql://user:password@host:port/database, "
            "with %40 for an @ and %3F for a ? in the password"
        ) from None
    except ImportError:
        raise missing_extra("PostgreSQL needs its driver", "postgres") from None


def sqlite_engine(path: Path) -> Engine:
    """It keeps SQLite's rollback journal, so that a save at rest is always one file."""
    uri = f"{path.resolve().as_uri()}?mode=rw"

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(
            uri, uri=True, timeout=PATIENCE, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    return create_engine(
        "sqlite://", creator=connect, poolclass=QueuePool, pool_size=0, hide_parameters=True
    )


def check_is_save(path: Path) -> None:
    try:
        path.stat()
    except OSError as error:
        raise Refused(f"can't open {path}: {error.strerror}") from None
    found = None
    if path.is_file():
        # As "immutable", SQLite neither locks nor recovers a file, and leaves nothing beside it.
        try:
            uri = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            with closing(sqlite3.connect(uri, uri=True)) as probe:
                probe.execute("PRAGMA writable_schema = ON")  # or a write under way looks corrupt
                (found,) = probe.execute("PRAGMA application_id").fetchone()
        except sqlite3.OperationalError as error:
            raise Refused(f"can't open {path}: {error}") from None
        except sqlite3.DatabaseError:
            pass
    if found != APPLICATION_ID:
        raise Refused(f"{path} is not a Tiltyard save", remedy=Remedy.NEW_SAVE)
