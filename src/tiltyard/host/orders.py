"""Who must order what this turn, and whether an order will do."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from tiltyard.api.sheets import example_sheets
from tiltyard.dice import QuietRoller
from tiltyard.engine import Position, Question
from tiltyard.engine.match import AnyContest, questions, run
from tiltyard.engine.tournament import check_order_length
from tiltyard.errors import Refused
from tiltyard.host.state import State
from tiltyard.rulesets import AnyRuleSet
from tiltyard.sheets import Form
from tiltyard.store.shelf import OrderRow
from tiltyard.text import fold, look_up, quote, tidy

AS_USUAL = "as usual"  # present, and content with their standing orders
BEST = "best"

_AS_USUAL = {"asusual", "usual", "standingorders", "standing", "default", "ready", "pass"}
MARKUP = re.compile(r"(?i)\[/?(?:b|i|u|quote|spoiler|color|size)(?:[= ][^\]]*)?\]|\*\*|__|`")
_COURTESY = re.compile(
    r"(?im)(?:^|(?<=[.!,;] ))(?:hi|hello|hey|greetings|thanks|thank you|thx|cheers|good luck)"
    r"(?: (?:gm|there|all|again))?(?:[.!,]+|$)|,? ?\b(?:please|pls)\b"
)


class Stale(Refused):
    """The order or command was meant for a turn that has passed."""


def says_best(plan: Mapping[str, str]) -> bool:
    return any(BEST in value.split(", ") for value in plan.values())


@cache
def best_is_solved(rules: AnyRuleSet) -> bool:
    """Whether ordering `best` leaves a choice to the solver, as a trial match shows.

    Otherwise it is a plain rule of the game, like Spearfall's best defence, and open to all.
    """
    plan = {
        one.name: BEST
        for one in rules.form_for(rules.house_rules.standard()).orders
        if BEST in one.options
    }
    first, second, *_ = example_sheets(rules.name, lenient=True)
    contest = rules.contest(first.with_orders(plan), second, first.house)
    left_open = []

    def choose(position: Position, side: int) -> str:
        left_open.append(side == 0 and contest.standing(position.state, side) in (None, BEST))
        return next(iter(questions(contest, position)[side].options))

    run(contest, choose, QuietRoller(0))
    return any(left_open)


@dataclass(frozen=True)
class Book:
    """The orders on file for a turn."""

    orders: dict[str, OrderRow]
    standing: dict[str, OrderRow]
    problems: dict[str, str]  # why an order that was accepted won't do any more


class Call:
    """The call for a turn's orders. It only reads its state, so threads may share it."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.tournament = state.tournament

    @cached_property
    def under_way(self) -> list[tuple[AnyContest, Position]]:
        return [self.state.resume(one) for one in self.state.under_way]

    @cached_property
    def called(self) -> dict[str, Question | None]:
        """The players who may order, each with their question if a match is under way."""
        asked: dict[str, Question | None] = {
            contest.names[side]: question
            for contest, position in self.under_way
            for side, question in questions(contest, position).items()
        }
        if self.state.turn and not self.under_way and not self.tournament.champion:
            asked = dict.fromkeys(self.tournament.called())
        return {name: one for name, one in asked.items() if name not in self.state.stock}

    def match_of(self, name: str) -> set[str]:
        """The seats in an entrant's match of this turn, if they have one."""
        pairs = (pair for pair in self.tournament.pairs if name in pair)
        return {self.state.seats[side] for pair in pairs for side in pair}

    def check_stamp(self, stamp: str | int | None) -> None:
        """A bare number names a turn, whether or not it has been undone since."""
        if stamp is None or str(stamp) in (self.state.stamp, str(self.state.turn)):
            return
        turn = str(stamp).partition(".")[0]
        if turn == str(self.state.turn):
            raise Stale(f"that was meant for turn {turn} as it stood before an undo; look again")
        raise Stale(
            f"that was meant for turn {quote(turn)[1:-1]}, and this is turn {self.state.turn}"
        )

    def check_drawn(self) -> None:
        if not self.state.turn:
            raise Refused("the draw is not made yet; make it with `tiltyard draw`")

    def check_in_play(self) -> None:
        self.check_drawn()
        if self.tournament.champion:
            raise Refused(f"the tournament is over, and {self.tournament.champion} is champion")

    def read(self, name: str, text: str) -> str:
        """An order in its proper spelling, or why it can't be obeyed."""
        self.check_in_play()
        if name not in self.called:
            raise Refused(f"{name} {self.why_not_called(name)}")
        text = _clean(text).strip("\"'\u201c\u201d ")
        if not text:
            raise Refused(f'the order is empty; write one, or "{AS_USUAL}"')
        if fold(text) in _AS_USUAL:
            return AS_USUAL
        if question := self.called[name]:
            return self._answer(question, self._without_bout(name, text))
        order = self.tournament.read_order(name, text)
        self.check_best(order.plan)
        return str(order) or AS_USUAL

    def read_standing(self, name: str, text: str) -> dict[str, str]:
        """A whole set of standing orders: `Field: value`, parted by semicolons or lines."""
        form, orders = self.tournament.form, dict[str, str]()
        text = _clean(text)
        for clause in re.split(r"[;\n]", "" if fold(text) == "none" else text):
            label, colon, value = clause.partition(":")
            field = form.find(label) if colon else None
            if not field or field not in form.orders:
                orders |= self._unlabelled(clause)
            elif value.strip():
                orders[field.name] = field.read(value.strip())
        self.check_standing(name, orders)
        return orders

    def _unlabelled(self, clause: str) -> dict[str, str]:
        """Words that would do for several fields mean the first, as "Lion, Boar" does."""
        form: Form[Any] = self.tournament.form
        try:
            return form.read_orders(clause)
        except Refused:
            for first in form.orders[:1]:
                with suppress(Refused):
                    return {first.name: first.read(clause.strip())}
            raise

    def check_standing(self, name: str, orders: Mapping[str, str]) -> None:
        if name not in self.tournament.sheets or name in self.state.stock:
            raise Refused(f"{name} {self.why_not_called(name)}")
        self.check_best(orders)
        self.tournament.form.check_orders(self.tournament.sheets[name].with_orders(orders))

    def why_not_called(self, name: str) -> str:
        if name in self.state.stock:
            return "is a stock opponent, and needs no orders"
        if name not in self.tournament.sheets or name not in self.tournament.remaining():
            return "is out of the tournament"
        return f"has nothing to order in turn {self.state.turn} ({self.state.stage})"

    def book(self, rows: Iterable[OrderRow]) -> Book:
        """The latest of each player's orders. Those older than a correction are checked again."""
        state, book = self.state, Book({}, {}, {})
        names = {seat: name for name, seat in state.seats.items()}
        latest = {
            (row.seat, row.standing): row for row in rows if row.standing or row.deal == state.deal
        }
        # Standing orders of earlier turns are on the sheets by now.
        for row in (row for row in latest.values() if row.turn >= state.turn):
            name = names.get(row.seat) or f"{row.seat.partition(':')[2]} (replaced)"
            try:
                if row.seat not in names:
                    raise Refused("whoever gave it has left their place")
                if row.head != state.head and row.standing:
                    self.check_standing(name, json.loads(row.text))
                elif row.head != state.head:
                    row = row._replace(text=self.read(name, row.text))
            except Refused as error:
                book.problems[name] = str(error)
            else:
                (book.standing if row.standing else book.orders)[name] = row
        return book

    def _without_bout(self, name: str, text: str) -> str:
        if not (found := re.fullmatch(r"(?i)bout ?([0-9]{1,4})[:. -]+(.*)", text)):
            return text
        now = next(at.passes + 1 for contest, at in self.under_way if name in contest.names)
        if int(found[1]) != now:
            raise Stale(f"that was meant for bout {found[1]}, and this is bout {now}")
        return found[2]

    def _answer(self, question: Question, text: str) -> str:
        """It may be labelled, as in "Stance: Lion", or named in full, as in "Lion stance"."""
        label, colon, rest = text.partition(":")
        form = self.tournament.form
        if colon and (
            fold(label) == fold(question.what.split()[0]) or form.find(label) in form.orders
        ):
            text = rest.strip()
        text = text.rstrip(".!")
        text = re.sub(rf"(?i)^{re.escape(question.what)} | {re.escape(question.what)}$", "", text)
        if fold(text) == BEST and best_is_solved(self.tournament.rules):
            self.check_best({question.what: BEST})
            return BEST
        return look_up(question.what.lower(), text, question.options)

    def check_best(self, plan: Mapping[str, str]) -> None:
        barred = says_best(plan) and not self.state.settings.allow_best
        if barred and best_is_solved(self.tournament.rules):
            raise Refused(f'the GM doesn\'t allow "{BEST}" in this tournament; choose for yourself')


def _clean(text: str) -> str:
    check_order_length(text)
    lines = (tidy(_COURTESY.sub("", tidy(line))) for line in MARKUP.sub("", text).splitlines())
    return "\n".join(filter(None, lines))
