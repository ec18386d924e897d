"""Format 1 knew entrants by name and orders as text. Its entries are sealed, and so stay as they
are, and are converted as they are read. Its states are converted once, as the save is opened.
"""

import json
import re
from collections.abc import Mapping

from tiltyard import rulesets
from tiltyard.engine import Id
from tiltyard.engine.modifiers import WaitingModifier
from tiltyard.engine.storing import Json, dump_order, load_game
from tiltyard.record.acts import Given
from tiltyard.record.state import State, new_id

_NUMBER = re.compile(r"[+-]?[0-9][0-9,]*")
_HOLD_NAMES = {"absent", "amended", "fresh", "loser", "orders", "overruled", "pairings"}
_HOLD_NAMES |= {"salts", "standing", "void", "winner"}


def event(data: Json) -> Json:
    return data | {"kind": "engine.Overruled"} if data["kind"] == "host.Overruled" else data


def act(kind: str, data: Json, before: State | None) -> Json:
    """Without the state before it, names stand for ids, which is enough to tell of it."""
    ids = before.ids() if before else {}

    def to_ids(value: object) -> object:
        if isinstance(value, dict):
            return {to_ids(name): inner for name, inner in value.items()}
        if isinstance(value, list):
            return list(map(to_ids, value))
        return ids.get(value, value) if isinstance(value, str) else value

    data = dict(data)
    for key in data.keys() & _HOLD_NAMES:
        data[key] = to_ids(data[key])
    if kind in ("withdraw", "correct", "substitute"):
        data["entrant"] = to_ids(data.pop("name"))
    if kind in ("draw", "turn"):
        data["labels"] = {entrant: name for name, entrant in ids.items() if name != entrant}
        data["by_hand"] = [[[*map(to_ids, at[:2]), *at[2:]], die] for at, die in data["by_hand"]]
    if kind == "turn" and before:
        data["orders"] = {one: order(text, before) for one, text in data["orders"].items()}
    if kind == "correct":
        data["asked"] = [_change(*change) for change in data["changes"]]
    if kind == "substitute":
        new = (
            new_id(data["sheet"]["name"], before.persistent.ids, before.head + 1) if before else ""
        )
        data |= {"new": new, "erases": True}
    if kind == "modify":
        modifier = dict(data["modifier"])
        data["modifier"] = {"entrant": to_ids(modifier.pop("name")), **modifier}
    return data


def order(text: str, then: State) -> Given:
    if text == "as usual":
        return None
    return text if then.game.matches else dump_order(then.tournament.parse_order(text))


def _change(field: str, old: str, new: str) -> Json:
    """How it was asked for was not kept, so a number is taken to have moved by so much."""
    if not (_NUMBER.fullmatch(old) and _NUMBER.fullmatch(new)):
        return {"field": field, "value": new}
    moved = int(new.replace(",", "")) - int(old.replace(",", ""))
    return {"field": field, "how": "add", "value": str(moved)}


def state(data: bytes, ids: dict[str, Id], turns: Mapping[int, int]) -> State:
    """States come in order. `ids` gathers those of the old seats; `turns` has each last played."""
    own, tournament = json.loads(data)
    seats, lasting, under_way = own.pop("seats"), own.pop("lasting"), own.pop("under_way")
    for name, seat in seats.items():
        if seat not in ids:
            ids[seat] = new_id(name, ids.values(), own["head"])
    game = load_game(
        rulesets.get(own["rules"]),
        {
            "tournament": tournament,
            "single": False,
            "bots": own.pop("stock"),
            "orders": {},
            "plans": {k: v for x in under_way for k, v in x["plans"].items()}
            if under_way
            else None,
            "matches": [(one["sides"], one["position"], True, (), None) for one in under_way],
        },
    )
    game.tournament.modifiers = [
        WaitingModifier(one.pop("name"), **one) for one in own.pop("modifiers")
    ]
    game.change_ids(lambda name: ids[seats[name]])
    lasting["unsealed"], lasting["ids"] = lasting.pop("opened"), list(ids.values())
    lasting["attempts"] = {turn: entry for turn, entry in turns.items() if turn >= own["turn"]}
    own["turns"] = [(entry, entry) for entry in own["turns"]]
    own["admitted"] = [(ids[seats[name]], slip) for name, slip in own["admitted"] if name in seats]
    own["luck"] = {ids[seats[name]]: luck for name, luck in own["luck"].items() if name in seats}
    return State.model_validate(own | {"game": game, "persistent": lasting})
