"""A save: a file or a database that holds any number of tournaments."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from tiltyard.api.sheets import Validation
from tiltyard.engine import HouseRules
from tiltyard.errors import Refused, Remedy
from tiltyard.host.host import Host
from tiltyard.host.migration import migrate
from tiltyard.record import acts
from tiltyard.record.entry import FORMAT
from tiltyard.record.settings import HostSettings
from tiltyard.rulesets import get as rule_set
from tiltyard.store import engines, repository
from tiltyard.store.database import Database
from tiltyard.store.rows import Listing
from tiltyard.text import FilePath, listing, look_up, quote, tidy

MAX_TITLE = 100


class Save:
    """Threads may share one, and any number of processes may open the same."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.now: Callable[[], datetime] = lambda: datetime.now(UTC)  # for deadlines
        self._hosts: dict[int, Host] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def tournaments(self) -> list[Listing]:
        return repository.listings(self.database)

    def tournament(self, which: str | int | None = None) -> Host:
        """A tournament by its name or number; by default the only one."""
        if isinstance(which, int) and which in self._hosts:
            return self._hosts[which]
        by_name = {one.name: one for one in self.tournaments()}
        if not by_name:
            raise Refused(f"{self.database.label} holds no tournament yet")
        if which is None and len(by_name) > 1:
            names = listing(map(quote, by_name), "or")
            raise Refused(f"the save holds several: {names}", remedy=Remedy.NAME_TOURNAMENT)
        numbers = {str(one.id): name for name, one in by_name.items() if str(one.id) not in by_name}
        name = next(iter(by_name)) if which is None else numbers.get(str(which), str(which))
        found = by_name[look_up("tournament", name, by_name)]
        if found.format > FORMAT:
            raise Refused(f"{self.database.label} is from a newer Tiltyard; upgrade to open it")
        host = self._host(found)
        if found.format < FORMAT:
            migrate(host.repository)
        return self._hosts.setdefault(found.id, host)

    def _host(self, listing: Listing) -> Host:
        return Host(repository.Repository(self.database, listing.id), listing, lambda: self.now())

    def new(
        self,
        house: HouseRules,
        name: str | None = None,
        settings: HostSettings | None = None,
        seed: int | str | None = None,
        champions: Sequence[tuple[str, str]] = (),
    ) -> Host:
        """Add a tournament, with entries open. A seed of one's own is for tests: it's no secret."""
        name = tidy(name or "") or rule_set(house.rules).title
        if len(name) > MAX_TITLE:
            raise Refused(f"{quote(name)} is too long; the limit is {MAX_TITLE} characters")
        secret = secrets.token_hex(32) if seed is None else str(seed)
        found = acts.Found.of(name, house, settings or HostSettings(), secret, seed is not None)
        found.champions = list(champions)
        with self.database.transaction() as connection:
            self.database.lock(connection)
            if any(one.name.casefold() == name.casefold() for one in self.tournaments()):
                raise Refused(f"there is a tournament called {name} already; choose another name")
            id = repository.add_tournament(connection, name, house.rules, FORMAT, secret)
            host = self._host(Listing(id, name, house.rules, FORMAT))
            host.log.found(found)
        return host


def is_save(target: FilePath) -> bool:
    """Whether it is a database's URL or a save file, and not, say, a file of sheets."""
    try:
        if not engines.is_url(os.fspath(target)):
            engines.check_is_save(Path(target))
    except Refused:
        return False
    return True


def open_save(target: FilePath, create: bool = False) -> Save:
    """Open a file or a PostgreSQL URL. With `create`, make an empty save if there is none."""
    return Save(Database.open(target, create))


def new_save(
    target: FilePath,
    sheets: Validation | HouseRules,
    *,
    name: str | None = None,
    seed: int | str | None = None,
    stock: int | Sequence[str] = (),
    as_listed: bool = False,
    seeded: bool = False,
    draw: bool = True,
    add: bool = False,
    **settings: Any,
) -> Save:
    """Start a tournament, all at once or not at all. Only `add` may use a save that exists.

    Given house rules in place of sheets, it has no entrants yet. If it is `seeded`, the list or
    else exact odds rank the field.
    """
    house = sheets if isinstance(sheets, HouseRules) else sheets.house
    with _blank(target, add) as database:
        host = Save(database).new(house, name, HostSettings().changed(**settings), seed)
        if isinstance(sheets, Validation):
            host.enter(sheets)
            if house.field == "gauntlet" and len(sheets.reports) == 1 and draw:
                stock = stock or len(rule_set(house.rules).stock_sheets(house))
        if stock:
            host.add_stock(stock)
        if draw and isinstance(sheets, Validation):
            host.draw(list(host.view().tournament.sheets) if as_listed else None, seeded=seeded)
    return open_save(target)


@contextmanager
def _blank(target: FilePath, add: bool) -> Iterator[Database]:
    is_url = engines.is_url(os.fspath(target))
    if not add and not is_url:
        with Database.creating(target) as database:
            yield database
        return
    with closing(Database.open(target, is_url)) as database, database.transaction() as connection:
        database.lock(connection)
        if not add and repository.listings(database):
            raise Refused(f"{database.label} holds a tournament already", remedy=Remedy.ADD_TO_SAVE)
        yield database
