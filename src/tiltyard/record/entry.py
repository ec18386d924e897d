"""The entries of the record, each sealed over all before it."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tiltyard.dice import Event
from tiltyard.engine import Id
from tiltyard.engine.storing import Json
from tiltyard.record import format1
from tiltyard.record.acts import Act
from tiltyard.record.effects import Outcome
from tiltyard.record.state import State
from tiltyard.store.rows import EntryRow

FORMAT = 2


def canonical(data: Any) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def seal_of(data: Any, previous: str = "") -> str:
    return hashlib.sha256((previous + canonical(data)).encode()).hexdigest()[:32]


def record_seal(record: Json, entries: Iterable[Json]) -> str:
    """`seal_of` a whole export but for that seal, with its entries taken one at a time."""
    others = {key: value for key, value in record.items() if key not in ("entries", "seal")}
    before, after = canonical(others | {"entries": None}).split('"entries":null', 1)
    digest = hashlib.sha256(f'{before}"entries":['.encode())
    for at, entry in enumerate(entries):
        digest.update(("," * bool(at) + canonical(entry)).encode())
    digest.update(f"]{after}".encode())
    return digest.hexdigest()[:32]


def written(act: Act, outcome: Outcome) -> tuple[Json, Json]:
    """An entry's public part, and what is kept back until the end."""
    public = {
        "format": FORMAT,
        "number": outcome.number,
        "kind": act.kind,
        "turn": outcome.turn,
        "stage": outcome.stage,
        "names": outcome.names,
        "act": act.model_dump(mode="json", exclude=act.secret),
        "events": [event.to_json() for event in outcome.events],
        "facts": outcome.facts,
    }
    secret = {"act": act.model_dump(mode="json", include=act.secret), "facts": outcome.secrets}
    return public, secret


def act_of(public: Json, secret: Json | None = None, before: State | None = None) -> Act:
    """To be done again, an act needs its secret part and the state before it."""
    data = {**public["act"], **(secret["act"] if secret else {})}
    if "format" not in public:
        data = format1.act(public["kind"], data, before)
    return Act.kinds[public["kind"]].model_validate(data)


def events_of(public: Json) -> list[Json]:
    events: list[Json] = public["events"]
    return events if "format" in public else list(map(format1.event, events))


@dataclass(frozen=True)
class Entry:
    """The public part of an entry."""

    public: Json
    seal: str
    at: int  # Unix time
    undone: bool

    @classmethod
    def of(cls, row: EntryRow, undone: bool = False) -> "Entry":
        return cls(json.loads(row.public), row.seal, row.at, undone)

    @property
    def number(self) -> int:
        return int(self.public["number"])

    @property
    def kind(self) -> str:
        return str(self.public["kind"])

    @property
    def turn(self) -> int:
        return int(self.public["turn"])

    @property
    def stage(self) -> str:
        return str(self.public["stage"])

    @property
    def facts(self) -> Json:
        return dict(self.public["facts"])

    @cached_property
    def act(self) -> Act:
        return act_of(self.public)

    @cached_property
    def events(self) -> list[Event]:
        return [Event.from_json(event) for event in events_of(self.public)]

    def name(self, entrant: Id) -> str:
        """As it stood before this entry."""
        return str(self.public.get("names", {}).get(entrant, entrant))
