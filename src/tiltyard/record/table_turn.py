"""Play at a table: people answer one question at a time, and the program does the rest."""

import random
from collections.abc import Callable
from typing import Any

from tiltyard.bots import Bot, turn_orders
from tiltyard.dice import DiceWanted, Roll, Roller, Throw, read_throw
from tiltyard.dice.sources import thrown_by
from tiltyard.engine import Id, MenuItem, Order
from tiltyard.engine.game import (
    Choose,
    Close,
    CloseDue,
    Due,
    Game,
    Input,
    MatchDue,
    Orders,
    OrdersDue,
    go_on,
    run,
)
from tiltyard.engine.match import AnyContest, Match, Step, StepDue, questions
from tiltyard.engine.storing import dump_order, load_order
from tiltyard.errors import Refused
from tiltyard.record.acts import Answer
from tiltyard.record.recorder import Recorder
from tiltyard.record.state import TableState


class _Stream(random.Random):
    """Counts its draws, so that a save can say where it stands."""

    def __init__(self, seed: int | str, drawn: int) -> None:
        super().__init__(seed)
        self.drawn = drawn
        for _ in range(drawn):
            super().random()

    def random(self) -> float:
        self.drawn += 1
        return super().random()


class TableDice(Roller):
    """The seed's dice, as in unattended play, but for those that are thrown by hand."""

    waits = True

    def __init__(self, table: TableState) -> None:
        super().__init__(self._throw)
        self.table, self.stream = table, _Stream(table.seed, table.dice_drawn)
        self.match: Match | None = None  # whose dice may be thrown by hand
        self.typed: str | None = None  # for the next such roll; "" leaves it to the program

    def _throw(self, roll: Roll) -> Throw:
        if self.match and self._is_by_hand(self.match, roll):
            typed, self.typed = self.typed, None
            if typed is None:
                raise DiceWanted(roll, 0)
            if typed:
                return read_throw(roll, typed)
        throw = thrown_by(self.stream.random)(roll)
        self.table.dice_drawn = self.stream.drawn
        return throw

    def _is_by_hand(self, match: Match, roll: Roll) -> bool:
        """The judge's dice are thrown by hand when both sides' are."""
        names = match.contest.names
        throwers = [match.pair[names.index(roll.who)]] if roll.who in names else match.pair
        return all(one in self.table.by_hand for one in throwers)


def unbound(game: Game, match: Match) -> AnyContest:
    """The contest without the standing orders of people, whom they don't bind."""
    people = [side for side, entrant in enumerate(match.pair) if entrant not in game.bots]
    return without_orders(game, match, *people, *unordered_bots(game, match))


def without_orders(game: Game, match: Match, *sides: int) -> AnyContest:
    """The contest in which these sides choose freely."""
    sheets = enumerate(match.contest.sheets)
    first, second = (sheet.public() if side in sides else sheet for side, sheet in sheets)
    contest: AnyContest = game.tournament.rules.contest(first, second, match.contest.house)
    return contest.freed(*sides)


def unordered_bots(game: Game, match: Match) -> list[int]:
    """A bot with no standing orders plays its best against a person."""
    bots = [side for side, entrant in enumerate(match.pair) if entrant in game.bots]
    return bots if len(bots) == 1 and not match.contest.sheets[bots[0]].orders else []


def menu_of(game: Game, entrant: Id) -> list[MenuItem]:
    """What a person is asked before the matches. A match asks for its own choices."""
    menu = [] if entrant in game.bots else game.tournament.menu(entrant)
    return [one for one in menu if not one.plans]


def owing_an_order(game: Game, due: OrdersDue) -> Id | None:
    return next((entrant for entrant in due.entrants if menu_of(game, entrant)), None)


def choosing(game: Game, match: Match) -> list[int]:
    """The sides for which people make a choice in this step."""
    asked = questions(match.contest, match.position) if match.opened else {}
    return [
        side
        for side, question in asked.items()
        if match.pair[side] not in game.bots and len(question.options) > 1
    ]


def wants_a_person(game: Game, table: TableState, due: Due) -> bool:
    tournament = game.tournament
    if isinstance(due, OrdersDue):
        return owing_an_order(game, due) is not None
    if isinstance(due, StepDue):
        match = due.match
        if match.rolling or any(side in due.questions for side in choosing(game, match)):
            return True
        # The moment for a modifier, where a pass would otherwise ask nothing of anyone.
        quiet = not table.answered and not any(one in table.by_hand for one in match.pair)
        is_pass = match.opened and match.contest.is_pass(match.position.state)
        return table.pauses and quiet and is_pass
    if isinstance(due, CloseDue):  # the next round may be drawn without those who are unfit
        return any(map(tournament.unfit, tournament.remaining()))
    return isinstance(due, MatchDue)


class TableTurn:
    """One entry's play. Live, it writes what bots decide into the act, and otherwise reads it."""

    def __init__(self, recorder: Recorder, act: Answer, dice: TableDice, live: bool) -> None:
        self.recorder, self.act, self.dice, self.live = recorder, act, dice, live
        self.game, self.table = recorder.game, dice.table
        self.luck = _Stream(f"bots {self.table.seed}", self.table.luck_drawn)
        self.recorded = iter(act.bots)
        self.unused = act.how != "none"  # whether the person's entry is still to be used
        self.finishing = self.waiting = False
        self.bot: Bot | None = None
        self.plays_best: list[int] = []  # the sides for which it has no orders

    def play(self) -> None:
        state = self.recorder.state
        state.begun = state.begun or state.head
        run(self, self.answer, self.dice)
        self.table.luck_drawn = self.luck.drawn

    def pending(self) -> Any:
        return self.game.pending()

    def apply(self, given: Input, dice: Roller) -> None:
        match = self.game.matches[given.pair] if isinstance(given, Step) else None
        ends_a_pass = match and (not match.opened or match.contest.is_pass(match.position.state))
        self.dice.match = None if self.finishing else match
        self.recorder.apply(given, dice)
        if match and ends_a_pass and not match.rolling:
            self.table.answered = False
        if isinstance(given, Close):
            self.recorder.end_turn()

    def answer(self, due: Due) -> Input | None:
        if self.unused:
            self.unused, self.table.answered = False, True
            self.finishing = self.act.how == "finish" and not isinstance(due, OrdersDue)
            return self.persons_answer(due)
        if not (self.finishing and isinstance(due, StepDue)):
            self.waiting = self.waiting or wants_a_person(self.game, self.table, due)
        return None if self.waiting else self.programs_answer(due)

    def persons_answer(self, due: Due) -> Input:
        given, tournament = self.act.given, self.game.tournament
        if isinstance(due, OrdersDue) and (entrant := owing_an_order(self.game, due)):
            if not isinstance(given, dict):
                return Orders({entrant: tournament.default_order(entrant)})
            return Orders({entrant: tournament.check_order(entrant, load_order(tournament, given))})
        if isinstance(due, StepDue) and not self.finishing:
            if due.match.rolling:
                self.dice.typed = str(given or "")
            for side in choosing(self.game, due.match):
                if side in due.questions:
                    return Choose(due.match.pair, side, _legal(given, due, side))
        return self.programs_answer(due)

    def programs_answer(self, due: Due) -> Input:
        if isinstance(due, OrdersDue):
            return Orders({entrant: self.order_of(entrant) for entrant in due.entrants})
        if isinstance(due, StepDue):
            return Step(due.match.pair, {side: self.choose(due, side) for side in due.questions})
        return go_on(due)

    def order_of(self, entrant: Id) -> Order:
        tournament = self.game.tournament
        if entrant not in self.game.bots:
            return tournament.default_order(entrant)
        given = self.decided(lambda: dump_order(turn_orders(tournament)(entrant)))
        return tournament.check_order(entrant, load_order(tournament, given))

    def choose(self, due: StepDue, side: int) -> str:
        return _legal(self.decided(lambda: self.bots_choice(due.match, side)), due, side)

    def bots_choice(self, match: Match, side: int) -> str:
        if not self.bot or self.bot.contest is not match.contest:
            self.bot = Bot(match.contest, self.luck, unbound(self.game, match))
            self.plays_best = unordered_bots(self.game, match)
        if side in self.plays_best:
            try:
                return self.bot.best(match.position, side)
            except Refused:  # too large to solve, so the game's default orders must do
                self.plays_best = []
        return self.bot(match.position, side)

    def decided(self, decide: Callable[[], Any]) -> Any:
        if not self.live:
            return next(self.recorded, None)
        self.act.bots.append(decide())
        return self.act.bots[-1]


def _legal(choice: object, due: StepDue, side: int) -> str:
    if not isinstance(choice, str) or choice not in due.questions[side].options:
        raise Refused(f"{due.match.contest.names[side]} has no legal choice on record")
    return choice
