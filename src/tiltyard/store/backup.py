"""Copying a whole save, while it is in use. A backup is a save file itself."""

import os
from contextlib import closing
from itertools import count
from pathlib import Path

from sqlalchemy import Connection, delete, func, insert, select

from tiltyard.errors import Refused
from tiltyard.store import engines, repository, web_tables
from tiltyard.store.database import Database
from tiltyard.store.tables import metadata, tournaments
from tiltyard.text import FilePath

_ROWS_AT_ONCE = 50


def backup(save: FilePath, copy: FilePath) -> None:
    """Write a new file that only its owner can read, and check it."""
    with closing(Database.open(save)) as source, Database.creating(copy) as target:
        _copy(source, target)
        target.label = source.label  # any damage came from there
        _check(target)


def restore(save: FilePath, copy: FilePath) -> Path | None:
    """Put a backup in a save's place, all at once. Returns the file that keeps what was there."""
    is_url, kept = engines.is_url(os.fspath(save)), None
    with closing(Database.open(copy)) as source:
        _check(source)
        if not is_url and os.path.lexists(save):
            if Path(save).samefile(copy) or not Path(save).is_file():
                raise Refused(f"{save} can't be replaced by {source.label}; name the save first")
            kept = _unused(save)
            try:
                _keep(save, kept)
            except Refused:  # it is too damaged to read
                Path(save).rename(kept)
                if (journal := Path(f"{save}-journal")).exists():
                    journal.rename(f"{kept}-journal")
        with closing(Database.open(save, create=True)) as target:
            if is_url and repository.listings(target):
                _keep(save, kept := _unused(copy))
            _copy(source, target)
    return kept


def _unused(beside: FilePath) -> Path:
    paths = (Path(f"{os.fspath(beside)}.before-restore-{number}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _keep(save: FilePath, path: Path) -> None:
    with closing(Database.open(save)) as source, Database.creating(path) as target:
        _copy(source, target)


def _copy(source: Database, target: Database) -> None:
    with source.snapshot() as reading, target.transaction() as writing:
        target.lock(writing)
        for table in reversed(metadata.sorted_tables):
            writing.execute(delete(table))
        for table in metadata.sorted_tables:
            for rows in reading.execute(select(table)).mappings().partitions(_ROWS_AT_ONCE):
                writing.execute(insert(table), [dict(row) for row in rows])
        if writing.dialect.name == "postgresql":
            _move_sequences(writing)


def _move_sequences(connection: Connection) -> None:
    """So that new rows take numbers above those that were copied."""
    for table in (tournaments, web_tables.links):
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(table.c.id), 1))))


def _check(database: Database) -> None:
    for one in repository.listings(database):
        if one.format > 1:  # older entries get their checksums when they are first opened
            repository.Repository(database, one.id).check()
