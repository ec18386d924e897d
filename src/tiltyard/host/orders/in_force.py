"""Forms that are filled in with what would be played if a player said no more."""

import copy
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from tiltyard.engine import Id, MenuItem, Option, Order, Planned
from tiltyard.engine.game import AnyTournament
from tiltyard.engine.storing import load_order
from tiltyard.host.orders.open_turn import OpenTurn
from tiltyard.record.acts import Given
from tiltyard.record.hosted_turn import BEST, says_best

_SOLVER = "the solver chooses"


class Filled(NamedTuple):
    """A menu that offers every part of an order, and those parts. It is secret."""

    menu: Sequence[MenuItem] = ()
    picked: Sequence[Hashable] = ()


class UnderWay(NamedTuple):
    heading: str  # such as "Bout 2", if the game has one here
    plan: str  # in words
    choice: str  # what the plan gives now, or BEST for the solver's choice


class InForce:
    """One entrant's orders, with their newest standing orders."""

    def __init__(self, turn: OpenTurn, entrant: Id, standing: Mapping[str, str]) -> None:
        self.turn, self.entrant, self.standing = turn, entrant, dict(standing)
        sheets = turn.tournament.sheets
        sheets = sheets | {entrant: sheets[entrant].with_orders(self.standing)}
        self.tournament: AnyTournament = turn.tournament.model_copy(update={"sheets": sheets})

    def order_form(self, given: Given) -> Filled:
        entrant, tournament, menu = self.entrant, self.tournament, self.turn.menu(self.entrant)
        if not menu:
            return Filled()
        if under_way := self.under_way():
            return _choice_form(menu[0], given if isinstance(given, str) else None, under_way)
        if isinstance(given, dict):
            order = load_order(tournament, given)
        else:
            order = tournament.default_order(entrant)
        return self._filled(menu, tournament.spelt_out(entrant, order))

    def standing_form(self) -> Filled:
        order = self.tournament.order_type(self.standing)
        return self._filled(self.tournament.standing_menu(self.entrant), order)

    def under_way(self) -> UnderWay | None:
        """If the entrant must choose in a match under way: what silence would play."""
        if not (question := self.turn.called.get(self.entrant)):
            return None
        game = copy.copy(self.turn.state.game)
        game.tournament = self.tournament
        match = next(one for one in game.matches.values() if self.entrant in one.pair)
        contest, side = game.contest(match.pair), match.pair.index(self.entrant)
        plan = contest.sheets[side].orders
        choice = contest.standing(match.position.state, side)
        if choice in (None, BEST):
            solved = self.turn.state.settings.allow_best and says_best(plan, game.tournament.form)
            choice = BEST if solved else next(iter(question.options))
        bout = f"Bout {match.position.passes + 1}" * contest.is_pass(match.position.state)
        heading = contest.heading(match.position) or bout
        return UnderWay(heading, str(Order(dict(plan))), str(choice))

    def _allows(self, option: Option) -> bool:
        plan = dict([option.part]) if isinstance(option.part, Planned) else {}
        return self.turn.state.settings.allow_best or not says_best(plan, self.tournament.form)

    def _filled(self, menu: Sequence[MenuItem], order: Order) -> Filled:
        items = {
            one.what: one._replace(choices=[*filter(self._allows, one.choices)]) for one in menu
        }
        parts = self.tournament.parts_of(order)
        for part in parts:
            if any(one.part == part for item in items.values() for one in item.choices):
                continue
            more = self.tournament.item_for(self.entrant, part)
            item = items.get(more.what, more._replace(choices=()))
            choices = {one.text: one for one in (*item.choices, *more.choices)}
            items[item.what] = item._replace(choices=list(choices.values()))
        return Filled(sorted(items.values(), key=lambda item: not item.plans), parts)


def _choice_form(item: MenuItem, given: str | None, under_way: UnderWay) -> Filled:
    if given == BEST:
        item = item._replace(choices=[*item.choices, Option(BEST, BEST, _SOLVER, BEST)])
    if under_way.choice == BEST:
        return Filled([item._replace(blank=f"as planned: {_SOLVER}")], [given] if given else [])
    return Filled([item], [given or under_way.choice])
