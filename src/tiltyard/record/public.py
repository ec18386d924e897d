"""How a tournament stands for anyone who watches, as a record carries it for advice."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from tiltyard import rulesets
from tiltyard.api.advice import counsel_in
from tiltyard.engine import Pair, Position
from tiltyard.engine.game import AnyTournament
from tiltyard.engine.storing import Json, load_position
from tiltyard.errors import Refused, Remedy
from tiltyard.record.verifier import unframed, verify

NOW = "now"  # the key in a record


def written(
    tournament: AnyTournament,
    under_way: Mapping[Pair, Position],
    hidden: Sequence[str],
    allow_best: bool,
) -> Json:
    """The tournament must be as a spectator sees it."""
    now = {"tournament": tournament, "under_way": list(under_way.items()), "hidden": hidden}
    data: Json = to_jsonable_python(now | {"allow_best": allow_best})
    return data


def habits_in(tournament: AnyTournament, facts: Iterable[Json]) -> dict[str, Counter[str]]:
    """How often each entrant has made each choice, from the facts of the entries that stand."""
    habits: dict[str, Counter[str]] = defaultdict(Counter)
    fixtures = tournament.fixtures()
    for played in (played for one in facts for played in one.get("matches", ())):
        for step in (step for step in played["steps"] if not step.get("unfinished")):
            for name, choice in zip(fixtures[played["match"]].pair, step["choices"], strict=True):
                habits[name].update([choice] if choice else [])
    return dict(habits)


@dataclass(frozen=True)
class Public:
    """All that advice may use. Entrants go by name, and no sheet has standing orders."""

    tournament: AnyTournament
    under_way: dict[Pair, Position]
    hidden: Sequence[str]
    habits: dict[str, Counter[str]]
    allow_best: bool
    blank: Sequence[str] = field(default=(), compare=False)

    def check_whole(self) -> None:
        """A record holds a blank sheet in place of each hidden one."""
        if blank := [one for one in self.blank if one in self.tournament.remaining()]:
            raise Refused(f"the GM keeps {blank[0]}'s sheet hidden, and the chances depend on it")

    def counsel(self, name: str) -> Any:
        return counsel_in(
            self.tournament,
            name,
            under_way=self.under_way,
            habits=self.habits,
            hidden=self.hidden,
            allow_best=self.allow_best,
        )


def read_public(record: str | Json) -> Public:
    """From an export, which is verified first."""
    if verify(record).champion:
        raise Refused("the tournament is over, so there is nothing left to look ahead to")
    record = json.loads(unframed(record)) if isinstance(record, str) else record
    assert isinstance(record, dict)
    if not record["turn"]:
        raise Refused("the draw has not been made, so there is no opponent yet")
    if NOW not in record:
        raise Refused("this record doesn't hold the sheets as they stand", remedy=Remedy.EXPORT)
    now = record[NOW]
    try:
        tournament = rulesets.get(record["rules"]).load(now["tournament"])
        under_way = {
            (first, second): load_position(tournament.contest((first, second)), position)
            for (first, second), position in now["under_way"]
        }
        facts = (entry["facts"] for entry in record["entries"] if not entry["undone"])
        hidden, habits = now["hidden"], habits_in(tournament, facts)
        allow_best = now.get("allow_best", True)  # older records don't say
        return Public(tournament, under_way, hidden, habits, allow_best, blank=hidden)
    except (ValueError, TypeError, LookupError):
        raise Refused("the record is not laid out as Tiltyard writes it") from None
