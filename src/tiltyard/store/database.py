"""An open database, and its transactions."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from tiltyard.errors import Refused, Remedy
from tiltyard.store import engines, schema
from tiltyard.text import FilePath


class StorageError(Refused):
    """The disk or the server failed. Nothing was changed."""


class Database:
    """Threads may share one. What a thread does inside a `transaction` joins it."""

    def __init__(self, engine: Engine, label: str) -> None:
        self.engine = engine
        self.label = label  # holds no password
        self._is_file = engine.dialect.name == "sqlite"
        self._thread = threading.local()
        # SQLite's own waiting is by sleeps, so this process's writers queue here.
        # With PostgreSQL, those that wait for a lock must leave connections for readers.
        self._queue = threading.Semaphore(1 if self._is_file else engines.CONNECTIONS // 2)

    @classmethod
    def open(cls, target: FilePath, create: bool = False) -> "Database":
        """Open a save, and migrate an older one. `create` makes one if there is none."""
        target = os.fspath(target)
        if engines.is_url(target):
            engine = engines.postgres_engine(target)
        else:
            if create and not os.path.lexists(target):
                with cls.creating(target):
                    pass
            engines.check_is_save(Path(target))
            engine = engines.sqlite_engine(Path(target))
        database = cls(engine, engines.label(target))
        try:
            database._bring_up_to_date(create)
        except Refused:
            database.close()
            raise
        return database

    @classmethod
    @contextmanager
    def creating(cls, target: FilePath) -> Iterator["Database"]:
        """A new save file, for its owner's eyes only. It appears whole, or not at all."""
        path = Path(target)
        taken = Refused(f"{path} exists already, and is left as it is; choose another name")
        if os.path.lexists(path):
            raise taken
        try:
            with tempfile.TemporaryDirectory(prefix=".tiltyard-", dir=path.parent) as folder:
                draft = Path(folder, "save")
                draft.touch(0o600)
                database = cls(engines.sqlite_engine(draft), str(path))
                with closing(database), database.transaction() as connection:
                    connection.exec_driver_sql(f"PRAGMA application_id = {engines.APPLICATION_ID}")
                    schema.migrate(connection)
                    yield database
                _publish(draft, path)
        except FileExistsError:
            raise taken from None
        except OSError as error:
            raise StorageError(f"can't create {path}: {error.strerror}") from None

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that takes no lock. Each statement sees what is committed by then."""
        if joined := getattr(self._thread, "connection", None):
            yield joined
            return
        with self._failures(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All of it is kept, or none. One inside another is a savepoint."""
        if joined := getattr(self._thread, "connection", None):
            with self._failures(), joined.begin_nested():
                yield joined
            return
        with self._failures(), self._queue, self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self._is_file else "BEGIN")
            self._thread.connection = connection
            try:
                yield connection
            finally:
                self._thread.connection = None

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection whose statements all see the same moment."""
        with self._failures(), self.engine.begin() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self._is_file else "BEGIN ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    def lock(self, connection: Connection) -> None:
        """Hold off others who would change the schema or the list of tournaments."""
        if not self._is_file:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({engines.APPLICATION_ID})")

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise StorageError(f"can't use {self.label}: {cause}") from None
        except PoolTimeout:
            raise StorageError(f"can't use {self.label}: it is too busy") from None

    def _bring_up_to_date(self, create: bool) -> None:
        with self.reading() as connection:
            found = schema.revision_of(connection)
        known = schema.revisions()
        if found is None and not create:
            raise Refused(f"{self.label} holds no Tiltyard save", remedy=Remedy.NEW_SAVE)
        if found and found not in known:
            raise Refused(f"{self.label} is from a newer Tiltyard; upgrade to open it")
        if found != known[-1]:
            with self.transaction() as connection:
                self.lock(connection)
                schema.migrate(connection)


def _publish(draft: Path, path: Path) -> None:
    """Give the draft its name, unless something has that name by now."""
    if not os.path.lexists(path):  # SQLite would roll an earlier file's journal into this one
        Path(f"{path}-journal").unlink(missing_ok=True)
    try:
        os.link(draft, path)
    except OSError:  # the name is taken, or the disk has no hard links
        path.touch(exist_ok=False)
        draft.replace(path)
