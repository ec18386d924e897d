"""A game, its sheets and its orders as JSON."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from tiltyard.engine.contest import Position, Verdict
from tiltyard.engine.game import AnyTournament, Game
from tiltyard.engine.match import AnyContest, Match, Rolling
from tiltyard.engine.orders import Order
from tiltyard.engine.ruleset import RuleSet

Json = dict[str, Any]


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def dump_game(game: Game) -> bytes:
    matches = [
        (one.pair, one.position, one.opened, list(one.chosen.items()), one.rolling)
        for one in game.matches.values()
    ]
    orders = {entrant: dump_order(order) for entrant, order in game.orders.items()}
    own = {"bots": game.bots, "orders": orders, "plans": game.plans, "single": game.single}
    own |= {"calls_again": game.calls_again}
    return to_json(own | {"matches": matches, "tournament": game.tournament})


def load_game(rules: RuleSet[Any, Any], data: Json) -> Game:
    tournament = rules.load(data["tournament"], data["single"])
    orders = {one: load_order(tournament, order) for one, order in data["orders"].items()}
    game = Game(tournament, data["bots"], orders, data["plans"], single=data["single"])
    game.calls_again = data.get("calls_again", False)
    for (first, second), position, opened, chosen, rolling in data["matches"]:
        contest = game.contest(pair := (first, second))
        rolling = rolling and _adapter(Rolling).validate_python(rolling)
        position = load_position(contest, position)
        game.matches[pair] = Match(contest, pair, position, opened, dict(chosen), rolling)
    return game


def load_position(contest: AnyContest, data: Any) -> Position:
    """A position from what `json.dumps` made of it."""
    state, counts, passes, verdict = data
    state = _adapter(type(contest.start())).validate_python(state)
    return Position(state, (counts[0], counts[1]), passes, verdict and Verdict(*verdict))


def dump_order(order: Order) -> Json:
    data: Json = _adapter(type(order)).dump_python(order, mode="json", exclude_defaults=True)
    return data


def load_order(tournament: AnyTournament, data: Json) -> Order:
    order: Order = _adapter(tournament.order_type).validate_python(data)
    return order


def dump_sheet(sheet: Any) -> Json:
    data: Json = _adapter(type(sheet)).dump_python(sheet, mode="json")
    return data


def load_sheet(tournament: AnyTournament, data: Json) -> Any:
    return replace(_adapter(tournament.rules.sheet).validate_python(data), house=tournament.house)
