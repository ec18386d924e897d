"""The entries of the record, each sealed over all before it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tiltyard.dice import Event
from tiltyard.host.acts import Act
from tiltyard.host.effects import Outcome
from tiltyard.host.state import Json
from tiltyard.store.shelf import EntryRow

FORMAT = 1


def canonical(data: Any) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def seal_of(data: Any, previous: str = "") -> str:
    return hashlib.sha256((previous + canonical(data)).encode()).hexdigest()[:32]


def written(act: Act, outcome: Outcome) -> tuple[Json, Json]:
    """An entry's public part, and what is kept back until the end."""
    public = {
        "number": outcome.state.head,
        "kind": act.kind,
        "turn": outcome.turn,
        "stage": outcome.stage,
        "act": act.model_dump(mode="json", exclude=act.secret),
        "events": [event.to_json() for event in outcome.events],
        "facts": outcome.facts,
    }
    secret = {"act": act.model_dump(mode="json", include=act.secret), "facts": outcome.secrets}
    return public, secret


def act_of(public: Json, secret: Json | None = None) -> Act:
    kept_back = secret["act"] if secret else {}
    return Act.kinds[public["kind"]].model_validate({**public["act"], **kept_back})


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
        return [Event.from_json(event) for event in self.public["events"]]
