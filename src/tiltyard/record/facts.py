"""What `verify` holds a record to: dice, numbers, entrants and results, and never wording."""

from collections.abc import Collection, Iterator
from typing import Any

from tiltyard.api.play import results_json
from tiltyard.dice import Event, Rolled, total
from tiltyard.engine import RoundRobin
from tiltyard.engine.storing import Json
from tiltyard.record.entry import events_of
from tiltyard.record.state import State


def summary(state: State) -> Json:
    """How it stands, as `status` and the export say."""
    tournament = state.tournament.by_name()
    stands: Json = {"rules": state.rules, "turn": state.turn, "stage": state.stage}
    if isinstance(tournament.schedule, RoundRobin):
        standings = tournament.schedule.standings()
        stands["standings"] = [{"name": name, "wins": wins} for name, wins, *_ in standings]
    return stands | {"champion": tournament.champion, **results_json(tournament)}


def of_summary(summary: Json) -> Json:
    facts = {key: summary[key] for key in ("rules", "turn", "champion")}
    for key in ("matches", "forfeits"):
        facts[key] = [[one["sides"], one["winner"], one.get("day")] for one in summary[key]]
    return facts


def of_entry(public: Json) -> Json:
    """Besides its events."""
    facts = public["facts"]
    return {
        "turn": public["turn"],
        "undone": facts.get("undone", []),
        "restored": facts.get("restored", []),
        "sheets": facts.get("sheets", []),
        "matches": [_of_match(one) for one in facts.get("matches", ())],
    }


def _of_match(played: Json) -> Json:
    steps = [step for step in played["steps"] if not step.get("unfinished")]
    verdict = steps[-1]["position"][3] if steps else None
    choices = [step["choices"] for step in steps if any(step["choices"])]
    return {"match": played["match"], "choices": choices, "winner": verdict and verdict[0]}


def of_events(public: Json, names: Collection[str]) -> Iterator[tuple[Json, Json]]:
    """Each event that holds a fact, and its facts."""
    for event in events_of(public):
        if event["kind"] == Rolled.kind:
            who, _, pool, modifiers, against, _ = event["roll"]
            dice = {"who": who, "dice": pool, "faces": event["faces"], "by_hand": event["by_hand"]}
            yield event, dice | {"bonus": total(modifiers), "against": total(against)}
        elif not Event.kinds[event["kind"]].is_wording:
            facts = {key: _without_words(value, names) for key, value in event.items()}
            if any(fact is not None for fact in facts.values()):
                yield event, facts | {"kind": event["kind"]}


def _without_words(value: Any, names: Collection[str]) -> Any:
    """Tables are all wording. They show only what other events have told."""
    if isinstance(value, list):
        return [fact for one in value if (fact := _without_words(one, names)) is not None] or None
    if isinstance(value, str):
        return value if value in names else None
    return None if isinstance(value, dict) else value
