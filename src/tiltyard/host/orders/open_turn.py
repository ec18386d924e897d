"""The turn that is open: who must order what, and whether an order will do."""

import re
from collections.abc import Hashable, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from tiltyard.engine import Id, MenuItem, Option, Order, Question
from tiltyard.engine.game import OrdersDue
from tiltyard.engine.match import StepDue
from tiltyard.engine.storing import dump_order, load_order
from tiltyard.errors import Refused, Remedy
from tiltyard.host.orders.reading import read_answer, says_as_usual
from tiltyard.record.acts import Given
from tiltyard.record.effects import still_rolling
from tiltyard.record.hosted_turn import BEST, says_best
from tiltyard.record.state import State
from tiltyard.rulesets import AnyRuleSet
from tiltyard.text import fold, look_up, quote

AS_USUAL = "as usual"  # present, and content with their standing orders

# An order in a player's words, or the parts of the options that they picked from its menu.
Wish = str | Sequence[Hashable]


class Reading(NamedTuple):
    given: Given
    slips: tuple[str, ...] = ()
    ahead: bool = False  # it is for the player's next turn of its kind, and not for this one
    is_later: bool = False  # it takes the place of one in the same paste


class Stale(Refused):
    """The order or command was meant for a turn that has passed."""


@cache
def best_is_solved(rules: AnyRuleSet) -> bool:
    """Whether any standing order can leave a choice to the solver."""
    return bool(rules.form_for(rules.house_rules.standard()).best_plan())


class OpenTurn:
    """It only reads its state, so threads may share it."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.tournament = state.tournament
        self.earlier: dict[int, OpenTurn] = {}  # past turns as they opened, once looked up

    @cached_property
    def called(self) -> dict[Id, Question | None]:
        """The players who may order, each with their question if a match is under way."""
        asked: dict[Id, Question | None] = {}
        for due in self.state.game.pending() if self.state.turn else ():
            if isinstance(due, OrdersDue):
                asked |= dict.fromkeys(due.entrants)
            elif isinstance(due, StepDue):
                asked |= {due.match.pair[side]: one for side, one in due.questions.items()}
        return {one: question for one, question in asked.items() if one not in self.state.game.bots}

    @cached_property
    def ids(self) -> dict[str, Id]:
        """By name."""
        return self.state.ids()

    @cached_property
    def called_names(self) -> tuple[str, ...]:
        return tuple(map(self.state.name, self.called))

    def match_of(self, entrant: Id) -> set[Id]:
        """Both sides of an entrant's match of this turn, if they have one."""
        return {side for pair in self.tournament.pairs if entrant in pair for side in pair}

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
            raise Refused("the draw is not made yet", remedy=Remedy.DRAW)

    def check_in_play(self) -> None:
        self.check_drawn()
        if champion := self.tournament.champion:
            raise Refused(f"the tournament is over, and {self.state.name(champion)} is champion")

    def check_takes_orders(self) -> None:
        if self.state.rolling:
            raise still_rolling(self.state)
        self.check_is_by_post()

    def check_is_by_post(self) -> None:
        if self.state.is_night and not self.tournament.champion:
            raise Refused("a game night is on; play goes on by post once the GM stops it")

    # This turn's orders

    def read(self, entrant: Id, wish: Wish) -> Given:
        """An order as it is kept, or why it can't be obeyed."""
        self._check_called(entrant)
        return self.reading(entrant, wish).given

    def reading(self, entrant: Id, wish: Wish, ahead: bool = False) -> Reading:
        """Words from one who owes no order in this turn are taken as ordered `ahead`."""
        self.check_in_play()
        question = self.called.get(entrant)
        if not isinstance(wish, str):
            self._check_called(entrant)
            picked = wish and (wish[0] if question else dump_order(self.tournament.order_of(wish)))
            return Reading(
                self.checked(entrant, picked if isinstance(picked, str | dict) else None)
            )
        if not (text := self.tournament.own_words(wish).strip("\"'\u201c\u201d ")):
            raise Refused(f'the order is empty; write one, or "{AS_USUAL}"')
        if ahead or entrant not in self.called:
            return self._reading_ahead(entrant, text)
        if says_as_usual(text):
            return Reading(None)
        if question:
            answer, slips = self._answer(question, self._without_bout(entrant, text))
            return Reading(self.checked(entrant, answer), slips)
        order = self._parsed(entrant, text)
        return Reading(self.checked(entrant, dump_order(order)), order.slips)

    def _parsed(self, entrant: Id, text: str) -> Order:
        return self.tournament.parse_order(text, entrant).for_sheet(self.tournament.sheets[entrant])

    def _reading_ahead(self, entrant: Id, text: str) -> Reading:
        """Prices and the like may change, so it is checked in full when its turn comes."""
        if entrant in self.state.game.bots or entrant not in self.tournament.remaining():
            raise self._not_called(entrant)
        order = Order() if says_as_usual(text) else self._parsed(entrant, text)
        if order.plan and not order.is_for_a_match:
            raise Refused("that holds orders for two turns; give each by itself")
        self.check_best(order.plan)
        sheet = self.tournament.sheets[entrant]
        self.tournament.form.check_orders(sheet.with_orders(sheet.orders | order.plan))
        return Reading(dump_order(order) or None, order.slips, ahead=True)

    def is_for_a_match(self, given: Given) -> bool:
        return not isinstance(given, dict) or load_order(self.tournament, given).is_for_a_match

    def calls_for(self, entrant: Id, for_a_match: bool) -> bool:
        """Whether this turn takes a whole order of that kind from an entrant."""
        called = entrant in self.called and not self.called[entrant]
        return called and bool(self.match_of(entrant)) == for_a_match

    def checked(self, entrant: Id, given: Given) -> Given:
        """The order in full, unless it can't be obeyed as things stand."""
        self._check_called(entrant)
        question = self.called[entrant]
        if not given:
            return None
        if question and isinstance(given, str):
            if given == BEST and best_is_solved(self.tournament.rules):
                self.check_best({question.what: BEST})
                return BEST
            return look_up(question.what.lower(), given, question.options)
        if question or isinstance(given, str):
            raise Refused("it was meant for another point of the match")
        order = self.tournament.check_order(entrant, load_order(self.tournament, given))
        self.check_best(order.plan)
        return dump_order(order)

    def in_words(self, given: Given) -> str:
        if isinstance(given, dict):
            return self.tournament.in_words(load_order(self.tournament, given))
        return given or AS_USUAL

    def warnings(self, entrant: Id, given: Given) -> tuple[str, ...]:
        if not isinstance(given, dict):
            return ()
        return tuple(self.tournament.warnings(entrant, load_order(self.tournament, given)))

    def menu(self, entrant: Id) -> list[MenuItem]:
        if entrant not in self.called:
            return []
        if not (asked := self.called[entrant]):
            return self.tournament.menu(entrant)
        return [MenuItem(asked.what, [Option(x, x, does, x) for x, does in asked.options.items()])]

    def _check_called(self, entrant: Id) -> None:
        self.check_in_play()
        if entrant not in self.called:
            raise self._not_called(entrant)

    def _not_called(self, entrant: Id) -> Refused:
        why = f"has nothing to order in turn {self.state.turn} ({self.state.stage})"
        if entrant in self.state.game.bots:
            why = "is a stock opponent, and needs no orders"
        elif entrant not in self.tournament.remaining():
            why = "is out of the tournament"
        return Refused(f"{self.state.name(entrant)} {why}")

    def _without_bout(self, entrant: Id, text: str) -> str:
        if not (found := re.fullmatch(r"(?i)bout ?([0-9]{1,4})[:. -]+(.*)", text)):
            return text
        matches = self.state.game.matches.values()
        now = next(one.position.passes + 1 for one in matches if entrant in one.pair)
        if int(found[1]) != now:
            raise Stale(f"that was meant for bout {found[1]}, and this is bout {now}")
        return found[2]

    def _answer(self, question: Question, text: str) -> tuple[str, tuple[str, ...]]:
        """It may be labelled, as in "Stance: Lion", or named in full, as in "Lion stance"."""
        label, colon, rest = text.partition(":")
        form = self.tournament.form
        if colon and (
            fold(label) == fold(question.what.split()[0]) or form.find(label) in form.orders
        ):
            text = rest.strip()
        return (BEST, ()) if fold(text) == BEST else read_answer(question, text)

    def check_best(self, plan: Mapping[str, str]) -> None:
        barred = says_best(plan, self.tournament.form) and not self.state.settings.allow_best
        if barred and best_is_solved(self.tournament.rules):
            raise Refused(f'the GM doesn\'t allow "{BEST}" in this tournament; choose for yourself')

    # Standing orders

    def standing_in_words(self, orders: Mapping[str, str]) -> str:
        return self.tournament.in_words(self.tournament.order_type(dict(orders)))

    def checked_standing(self, entrant: Id, orders: Mapping[str, str]) -> dict[str, str]:
        """Each in its proper spelling, unless they don't fit the sheet."""
        if entrant in self.state.game.bots:
            raise self._not_called(entrant)
        read = self.tournament.form.spelt(orders)
        self.check_best(read)
        self.tournament.form.check_orders(self.tournament.sheets[entrant].with_orders(read))
        return read
