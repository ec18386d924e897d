"""Playing one turn: live, or again from its record."""

import json
import random
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tiltyard.dice import Event, Rolled, Roller
from tiltyard.engine import Order, Pair, Position, Verdict, match
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.host.acts import Turn
from tiltyard.host.dice import HostDice, derive
from tiltyard.host.orders import AS_USUAL, BEST, Book, Call, says_best
from tiltyard.host.state import Json, Luck, State, UnderWay

RULING = "GM's ruling"


@dataclass(frozen=True)
class Overruled(Event):
    winner: str
    loser: str


def from_orders(call: Call, book: Book, before: Turn | None) -> Turn:
    """The act for the orders on file. `before` is the same turn as it was played and undone."""
    salts: dict[str, str] = {}
    for name, row in (*book.orders.items(), *book.standing.items()):
        salts[name] = salts.get(name, "") + row.salt
    absent = [name for name in call.called if name not in book.orders]
    if call.state.lasting.revealed and not call.state.guessable:
        # With the seed out, a player could work out the dice that silence would bring.
        replayed = before if before and before.deal == call.state.deal else Turn()
        for name in (name for name in absent if name not in salts):
            kept = name in replayed.absent
            salts[name] = replayed.salts.get(name, "") if kept else secrets.token_hex(8)
    act = Turn(
        absent=absent,
        void=sorted(book.problems),
        deal=call.state.deal,
        salts={name: salt for name, salt in sorted(salts.items()) if salt},
        orders={name: book.orders[name].text for name in call.called if name in book.orders},
        standing={name: json.loads(row.text) for name, row in sorted(book.standing.items())},
    )
    if before and before.deal != act.deal:
        act.again = "reopened"
    elif before:
        names = sorted({*act.salts, *before.salts, *act.orders})
        act.fresh = [name for name in names if act.salts.get(name) != before.salts.get(name)]
        act.amended = [
            name
            for name, text in act.orders.items()
            if name not in act.fresh and text != before.orders.get(name)
        ]
        act.again = "changed orders" if act.fresh or act.amended else "same orders"
        # What the GM rolled or ruled stands, wherever the orders do.
        act.by_hand = [one for one in before.by_hand if {*one[0].scope}.isdisjoint(act.fresh)]
        act.overruled = [pair for pair in before.overruled if {*pair}.isdisjoint(act.fresh)]
    return act


class Play:
    """Live, it writes what bots decide into the act. Otherwise it reads that from the act."""

    def __init__(self, state: State, act: Turn, source: HostDice, dice: Roller, live: bool) -> None:
        self.state, self.act, self.source, self.dice, self.live = state, act, source, dice, live
        self.tournament = state.tournament
        self.recorded = iter(act.best)
        self.matches: list[Json] = []
        self.sheets: list[list[Json]] = []  # as each of those matches found them
        self.places = {one.sides: at for at, one in enumerate(self.tournament.fixtures())}

    def run(self) -> None:
        state, tournament = self.state, self.tournament
        for name, orders in self.act.standing.items():
            tournament.sheets[name] = tournament.sheets[name].with_orders(orders)
        resumed, state.under_way = state.under_way, []
        for one in resumed:
            self.source.turn_to(*one.sides)
            self.play(*state.resume(one), one.plans, self.act.orders, len(self.dice.events))
        if not resumed:
            self.begin()
        if not state.under_way:
            self.source.turn_to()
            tournament.close(self.dice)
        state.turn += 1

    def begin(self) -> None:
        orders = {name: self.order_of(name) for name in self.tournament.called()}
        plans = {}
        for name, order in orders.items():
            self.source.turn_to(name)
            plans[name] = dict(self.tournament.obey(name, order, self.dice))
        for pair in list(self.tournament.pairs):
            self.source.turn_to(*pair)
            start = len(self.dice.events)
            if not self.tournament.begin(pair, self.dice):
                continue
            contest = self.tournament.contest(pair, plans)
            position = match.begin(contest, self.dice)
            kept = {
                name: plans[name]
                for side, name in enumerate(pair)
                if name in orders and _plans_ahead(orders[name], contest, position, side)
            }
            self.play(contest, position, kept, {}, start)

    def order_of(self, name: str) -> Order:
        if self.live and name in self.state.stock:
            from tiltyard.bots import order_for

            sheets = self.tournament.sheets
            shown = {other: sheet.public() for other, sheet in sheets.items()}
            seen = self.tournament.model_copy(update={"sheets": shown | {name: sheets[name]}})
            self.act.orders[name] = str(order_for(seen, name))
        text = self.act.orders.get(name, AS_USUAL)
        order: Order = (
            self.tournament.default_order(name)
            if text == AS_USUAL
            else self.tournament.read_order(name, text)
        )
        return order

    def play(
        self,
        contest: AnyContest,
        position: Position,
        plans: dict[str, dict[str, str]],
        given: Mapping[str, str],
        start: int,
    ) -> None:
        """Play to the verdict, or to a choice that must wait. `given` answers the first step."""
        pair, events = contest.names, self.dice.events
        steps = [_step(position, (None, None), start, len(events))]
        best = self.solver(contest)
        while not position.verdict:
            asked = match.questions(contest, position)
            waits = len(steps) > 1 and self.state.settings.pace == "choice"
            if waits and any(pair[side] not in self.state.stock for side in asked):
                break
            choices: list[str | None] = [None, None]
            for side, question in asked.items():
                choice = given.get(pair[side])
                if choice not in (*question.options, BEST):
                    choice = contest.standing(position.state, side)
                    choice = None if choice == BEST else choice  # if the GM allows it
                if choice == BEST or (choice is None and self.plays_best(contest, side)):
                    choice = best(position, side)
                choices[side] = choice or next(iter(question.options))  # the first is neutral
            given, start = {}, len(events)
            position = match.advance(contest, position, (choices[0], choices[1]), self.dice)
            steps.append(_step(position, choices, start, len(events)))
            self.count_luck(events[start:])
        self.sheets.append([self.state.sheet_json(sheet.public()) for sheet in contest.sheets])
        self.state.played_in.setdefault(self.places[pair], []).append(self.state.head)
        if position.verdict:
            self.settle(pair, position)
        else:
            waiting = UnderWay(sides=pair, position=steps[-1]["position"], plans=plans)
            self.state.under_way.append(waiting)
        steps[-1]["events"][1] = len(events)
        self.matches.append({"match": self.places[pair], "sides": list(pair), "steps": steps})

    def settle(self, pair: Pair, end: Position) -> None:
        assert end.verdict
        side = 1 - end.verdict.winner
        if (pair[side], pair[1 - side]) in self.act.overruled:
            self.dice.tell(Overruled(pair[side], pair[1 - side]))
            end = end._replace(verdict=Verdict(side, RULING))
        self.tournament.settle(pair, end, self.dice)
        self.state.modifiers = [
            one for one in self.state.modifiers if not (one.whole_match and one.name in pair)
        ]

    def plays_best(self, contest: AnyContest, side: int) -> bool:
        if contest.names[side] in self.state.stock:
            return True
        return self.state.settings.allow_best and says_best(contest.sheets[side].orders)

    def solver(self, contest: AnyContest) -> match.Chooser:
        """Plays the equilibrium: it is shown the public sheets alone."""
        bot: Any = None

        def best(position: Position, side: int) -> str:
            nonlocal bot
            if not self.live:
                choice = next(self.recorded, "")
                if choice not in match.questions(contest, position)[side].options:
                    raise Refused(f"{contest.names[side]} has no legal choice on record")
                return choice
            if bot is None:
                from tiltyard.bots import Bot

                known = self.tournament.contest(contest.names, {name: {} for name in contest.names})
                bot = Bot(known, random.Random(derive(self.source.seed, "bot", *self.source.label)))
            self.act.best.append(bot.best(position, side))
            return self.act.best[-1]

        return best

    def count_luck(self, events: Iterable[Event]) -> None:
        for event in events:
            if not isinstance(event, Rolled) or event.by_hand or event.roll.pool.keep == "coin":
                continue
            number, sides, _ = event.roll.pool
            if number and event.roll.who in self.tournament.sheets:
                luck = self.state.luck.setdefault(event.roll.who, Luck())
                luck.dice += number
                luck.thrown += sum(event.faces)
                luck.expected += number * (sides + 1) / 2
                luck.variance += number * (sides * sides - 1) / 12


def _plans_ahead(order: Order, contest: AnyContest, position: Position, side: int) -> bool:
    """Whether an order says more than its first choice. If not, silence later means absence."""
    asked = contest.ask(position.state, side)
    first = contest.standing(position.state, side) if asked else None
    return any(value != first for value in order.plan.values())


def _step(position: Position, choices: Iterable[str | None], start: int, end: int) -> Json:
    plain = json.loads(json.dumps(position))
    return {"choices": list(choices), "position": plain, "events": [start, end]}
