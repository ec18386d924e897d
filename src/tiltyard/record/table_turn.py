"""Play at a table: people answer one question at a time, and the program does the rest."""

from tiltyard.bots import Bot
from tiltyard.dice import Roller
from tiltyard.engine import Id, MenuItem, Order, Pair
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
    Settle,
    VerdictDue,
    go_on,
    run,
)
from tiltyard.engine.match import AnyContest, Match, Step, StepDue, questions
from tiltyard.errors import Refused
from tiltyard.record.acts import Answer
from tiltyard.record.answering import Answering, legal, settled
from tiltyard.record.recorder import Recorder
from tiltyard.record.state import State, TableState
from tiltyard.record.table_dice import TableDice


def unbound(game: Game, match: Match) -> AnyContest:
    """The contest without the standing orders of people, whom they don't bind."""
    return without_orders(game, match, *free_sides(game, match))


def free_sides(game: Game, match: Match) -> list[int]:
    people = [side for side, entrant in enumerate(match.pair) if entrant not in game.bots]
    return people + unordered_bots(game, match)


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


def owing_an_order(game: Game, due: OrdersDue) -> list[Id]:
    return [entrant for entrant in due.entrants if menu_of(game, entrant)]


def choosing(game: Game, match: Match) -> list[int]:
    """The sides for which people make a choice in this step."""
    asked = questions(match.contest, match.position) if match.opened else {}
    return [
        side
        for side, question in asked.items()
        if match.pair[side] not in game.bots and len(question.options) > 1
    ]


def pair_of(due: Due) -> Pair | tuple[()]:
    if isinstance(due, StepDue | VerdictDue):
        return due.match.pair
    return due.pair if isinstance(due, MatchDue) else ()


def in_turn(state: State, first: Id = "") -> list[Due]:
    """What is due, as a table takes it: orders, the match of `first`, those under way, the rest."""
    first = first or (state.table.playing if state.table else "")

    def rank(due: Due) -> tuple[bool, ...]:
        return bool(pair_of(due)), first not in pair_of(due), isinstance(due, MatchDue)

    return sorted(state.game.pending(), key=rank)


def asked_of(state: State, entrant: Id) -> object:
    """What this entrant's next answer would answer. A mend keeps an answer while it is the same."""
    due = next(iter(in_turn(state, entrant)), None)
    if isinstance(due, OrdersDue):
        return "orders", entrant in due.entrants
    if isinstance(due, StepDue):
        match, sides = due.match, choosing(state.game, due.match)
        asked = {match.pair[side]: one.what for side, one in due.questions.items() if side in sides}
        return match.pair, asked.get(entrant), match.rolling and str(match.rolling.wanted)
    return type(due), due and pair_of(due)


def wants_a_person(game: Game, table: TableState, due: Due) -> bool:
    tournament = game.tournament
    if isinstance(due, OrdersDue):
        return any(menu_of(game, entrant) for entrant in due.entrants)
    if isinstance(due, StepDue):
        match = due.match
        if match.rolling or any(side in due.questions for side in choosing(game, match)):
            return True
        # The moment for a modifier, where a pass would otherwise ask nothing of anyone.
        quiet = not table.answered and not any(one in table.by_hand for one in match.pair)
        is_pass = match.opened and match.contest.is_pass(match.position.state)
        return table.pauses and quiet and is_pass
    if isinstance(due, CloseDue):
        # A mistyped last die must not reveal a secret seed, and the next round may be drawn
        # without those who are unfit.
        return table.is_night or any(map(tournament.unfit, tournament.remaining()))
    return isinstance(due, MatchDue)


class TableTurn(Answering):
    """One entry's play."""

    def __init__(self, recorder: Recorder, act: Answer, dice: TableDice, live: bool) -> None:
        super().__init__(recorder, act.bots, live)
        self.act, self.dice, self.table = act, dice, dice.table
        self.unused = act.how != "none"  # whether the person's entry is still to be used
        self.finishing = self.waiting = False
        self.bot: Bot | None = None
        self.plays_best: list[int] = []  # the sides for which it has no orders

    def play(self) -> None:
        state = self.recorder.state
        state.begun = state.begun or state.head
        run(self.game, self.sealed_answer, self.dice)
        run(self, self.answer, self.dice)
        self.dice.note_where_they_stand()
        first = self.act.entrant or self.table.playing
        self.table.playing = first if any(first in pair for pair in self.game.matches) else ""

    def pending(self) -> list[Due]:
        return in_turn(self.recorder.state, self.act.entrant)

    def apply(self, given: Input, dice: Roller) -> None:
        match = self.game.matches[given.pair] if isinstance(given, Step) else None
        ends_a_pass = match and (not match.opened or match.contest.is_pass(match.position.state))
        self.dice.match = None if self.finishing else match
        self.recorder.apply(given, dice)
        if match and ends_a_pass and not match.rolling:
            self.table.answered = False
        if isinstance(given, Settle):
            self.finishing = False
        if isinstance(given, Close):
            self.recorder.end_turn()
            self.waiting = True  # an entry belongs to one turn

    def sealed_answer(self, due: Due) -> Input | None:
        """What players have sent by post for this turn."""
        sealed = self.act.orders
        if isinstance(due, OrdersDue) and (given := [x for x in due.entrants if x in sealed]):
            return Orders({one: self.order_from(one, sealed[one]) for one in given})
        if isinstance(due, StepDue):
            for side, question in due.questions.items():
                choice = sealed.get(due.match.pair[side])
                if isinstance(choice, str) and choice in question.options:
                    return Choose(due.match.pair, side, choice)
        return None

    def answer(self, due: Due) -> Input | None:
        if self.unused:
            self.unused, self.table.answered = False, True
            self.finishing = self.act.how == "finish" and not isinstance(due, OrdersDue)
            return self.persons_answer(due)
        if not (self.finishing and isinstance(due, StepDue)):
            self.waiting = self.waiting or wants_a_person(self.game, self.table, due)
        return None if self.waiting else self.programs_answer(due)

    def persons_answer(self, due: Due) -> Input:
        given, who = self.act.given, self.act.entrant
        if isinstance(due, OrdersDue) and (owing := owing_an_order(self.game, due)):
            entrant = who if who in owing else owing[0]
            return Orders({entrant: self.order_from(entrant, given)})
        if isinstance(due, StepDue) and not self.finishing:
            match = due.match
            if match.rolling:
                self.dice.typed = str(given or "")
            for side in choosing(self.game, match):
                if side in due.questions and who in ("", match.pair[side]):
                    choice = self.choose(due, side) if given is None else legal(given, due, side)
                    return Choose(match.pair, side, choice)
        return self.programs_answer(due)

    def programs_answer(self, due: Due) -> Input:
        if isinstance(due, OrdersDue):
            return Orders({entrant: self.order_of(entrant) for entrant in due.entrants})
        if isinstance(due, StepDue):
            return Step(due.match.pair, {side: self.choose(due, side) for side in due.questions})
        return settled(due, self.act.overruled) if isinstance(due, VerdictDue) else go_on(due)

    def order_of(self, entrant: Id) -> Order:
        is_bot = entrant in self.game.bots
        return self.order_from(entrant, is_bot and self.decided(lambda: self.bots_order(entrant)))

    def choose(self, due: StepDue, side: int) -> str:
        return legal(self.decided(lambda: self.bots_choice(due.match, side)), due, side)

    def bots_choice(self, match: Match, side: int) -> str:
        luck = self.dice.luck(match)
        if not self.bot or self.bot.contest is not match.contest:
            self.bot = Bot(match.contest, luck, unbound(self.game, match))
            self.plays_best = unordered_bots(self.game, match)
        self.bot.luck = luck
        if side in self.plays_best:
            try:
                return self.bot.best(match.position, side)
            except Refused:  # too large to solve, so the game's default orders must do
                self.plays_best = []
        return self.bot(match.position, side)
