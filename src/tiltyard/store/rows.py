"""A tournament's rows. It loads no database driver."""

from typing import NamedTuple


class Listing(NamedTuple):
    id: int
    name: str
    rules: str
    format: int


class Head(NamedTuple):
    """How far a tournament has come. Rows up to here never change."""

    number: int
    mark: str
    version: int


class EntryRow(NamedTuple):
    number: int
    kind: str
    turn: int
    at: int
    seal: str
    public: str
    secret: str


class OrderRow(NamedTuple):
    entrant: str
    standing: bool
    given: str  # JSON
    salt: str
    turn: int
    deal: int
    head: int
    at: int
