"""What a turn by post and play at a table share, in answering the game for a record."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from tiltyard.bots import turn_orders
from tiltyard.engine import Id, Order, Pair
from tiltyard.engine.game import Game, Settle, VerdictDue
from tiltyard.engine.match import StepDue
from tiltyard.engine.storing import Json, dump_order, load_order
from tiltyard.errors import Refused
from tiltyard.record.recorder import Recorder


def take_standing_orders(game: Game, standing: Mapping[Id, dict[str, str]]) -> None:
    sheets = game.tournament.sheets
    for entrant, orders in standing.items():
        sheets[entrant] = sheets[entrant].with_orders(orders)
    game.follow_plans()


def settled(due: VerdictDue, overruled: Collection[Pair]) -> Settle:
    """`overruled` has each winner by the GM's ruling, and the loser."""
    pair, verdict = due.match.pair, due.match.position.verdict
    assert verdict
    return Settle(pair, overruled=(pair[1 - verdict.winner], pair[verdict.winner]) in overruled)


def legal(choice: object, due: StepDue, side: int) -> str:
    if not isinstance(choice, str) or choice not in due.questions[side].options:
        raise Refused(f"{due.match.contest.names[side]} has no legal choice on record")
    return choice


class Answering:
    """Live, it writes what bots decide into `decisions`, the act's list. Otherwise it reads it."""

    def __init__(self, recorder: Recorder, decisions: list[Any], live: bool) -> None:
        self.recorder, self.live = recorder, live
        self.game, self.tournament = recorder.game, recorder.game.tournament
        if live:
            decisions.clear()
        self._decisions, self._recorded = decisions, iter(decisions)

    def decided(self, decide: Callable[[], Any]) -> Any:
        if not self.live:
            return next(self._recorded, None)
        self._decisions.append(decide())
        return self._decisions[-1]

    def order_from(self, entrant: Id, given: object) -> Order:
        if not isinstance(given, dict):
            return self.tournament.default_order(entrant)
        return self.tournament.check_order(entrant, load_order(self.tournament, given))

    def bots_order(self, entrant: Id) -> Json:
        """The bot is shown no standing orders but its own."""
        sheets = self.tournament.sheets
        shown = {other: sheet.public() for other, sheet in sheets.items()}
        seen = self.tournament.model_copy(update={"sheets": shown | {entrant: sheets[entrant]}})
        return dump_order(turn_orders(seen)(entrant))
