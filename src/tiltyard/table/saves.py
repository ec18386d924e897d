"""A tournament at the table in a save, like any other, so that a closed terminal loses nothing."""

import tempfile
from pathlib import Path

from tiltyard.errors import Refused
from tiltyard.host import Stale, is_save, open_save
from tiltyard.record import acts
from tiltyard.record.entry import FORMAT
from tiltyard.store import repository
from tiltyard.store.database import Database
from tiltyard.store.memory import MemoryRepository
from tiltyard.store.repository import Repository
from tiltyard.table import format1
from tiltyard.table.live import LiveTournament
from tiltyard.text import FilePath


def save_table(live: LiveTournament, path: FilePath) -> None:
    """Adds what is new to its own save. It replaces any other file but a hosted tournament's.

    If its own save was changed from elsewhere, `live` is brought up to that, and `Stale` says so.
    """
    if not (is_save(path) and _added_to(live, path)):
        _replace(live, path)
    live.record.saved = len(live.record.rows)


def _added_to(live: LiveTournament, path: FilePath) -> bool:
    record = live.record
    with open_save(path) as save, (stored := save.tournament().repository).locked() as (_, head):

        def shares(rows: int) -> bool:
            return 0 < rows <= len(record.rows) and stored.seal(rows) == record.seal(rows)

        if shares(head.number):
            if added := record.rows[head.number :]:
                stored.add_entries(head, added)
            return True
        if shares(record.saved):
            live.take_up(_in_memory(stored))
            raise Stale(f"{path} was changed from elsewhere; play goes on from how it stands now")
        opening = [row.kind for row in stored.entries(1, min(head.number, 2))]
        if acts.Seat.kind not in opening or stored.advanced():
            raise Refused(f"can't save to {path}: it holds a tournament that is played by post")
    return False


def _replace(live: LiveTournament, path: FilePath) -> None:
    try:
        with tempfile.TemporaryDirectory(prefix=".tiltyard-", dir=Path(path).parent) as folder:
            _write(live, draft := Path(folder, "save"))
            draft.replace(path)
    except OSError as error:
        raise Refused(f"can't save to {path}: {error.strerror}") from error


def _write(live: LiveTournament, path: Path) -> None:
    with Database.creating(path) as database, database.transaction() as connection:
        name, rules, seed = live.rules.title, live.rules.name, live.record.seed()
        stored = Repository(
            database, repository.add_tournament(connection, name, rules, FORMAT, seed)
        )
        stored.add_entries(stored.head(), live.record.rows)


def is_hosted(target: FilePath) -> bool:
    """Whether it is a save that comes to a table as a game night."""
    if not is_save(target):
        return False
    with open_save(target) as save:
        state = save.tournament().state()
    return state.is_night or not state.table


def load_table(path: FilePath) -> LiveTournament:
    if not is_save(path):
        return format1.load(path)
    with open_save(path) as save:
        return LiveTournament.resumed(_in_memory(save.tournament().repository))


def _in_memory(stored: Repository) -> MemoryRepository:
    record = MemoryRepository(stored.seed())
    record.rows = [(x, stored.state(x.number)) for x in stored.entries(1, stored.head().number)]
    record.saved = len(record.rows)
    return record
