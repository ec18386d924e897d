"""The orders on file for the open turn, and the turn that they would give."""

import json
import secrets
import time
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from tiltyard.engine import Id
from tiltyard.errors import Refused
from tiltyard.host.lazy import lazy
from tiltyard.host.orders.open_turn import OpenTurn
from tiltyard.record import acts
from tiltyard.record.acts import Given
from tiltyard.record.dice import derive
from tiltyard.record.log import Log
from tiltyard.store.repository import Repository
from tiltyard.store.rows import Head, OrderRow

# An order that is given ahead is filed as standing, so that later turns find it, under this deal.
AHEAD = -1
# Filed in its place, this takes it back: {TAKEN_BACK: whether it was for a match}.
TAKEN_BACK = "taken back"


class Attempt(NamedTuple):
    """The open turn, as it was played before an undo."""

    entry: int
    act: acts.Turn
    then: OpenTurn


class OnFile(NamedTuple):
    orders: dict[Id, OrderRow]
    standing: dict[Id, OrderRow]  # new from this turn on
    problems: dict[Id, str]  # why an order that was accepted won't do any more


class SealedOrders:
    def __init__(self, repository: Repository, head: Head, turn: OpenTurn) -> None:
        self.repository, self.head, self.turn, self.state = repository, head, turn, turn.state

    @lazy
    def attempt(self) -> Attempt | None:
        if not (entry := self.state.persistent.attempts.get(self.state.turn)):
            return None
        log = Log(self.repository)
        act = log.whole_act(entry, then := log.state_after(entry - 1))
        act = act.turn if isinstance(act, acts.Rolling) and act.turn else act
        return Attempt(entry, act, OpenTurn(then)) if isinstance(act, acts.Turn) else None

    @property
    def seen(self) -> Attempt | None:
        """The attempt, unless its orders were reopened."""
        return self.attempt if self.attempt and self.attempt.act.deal == self.state.deal else None

    @lazy
    def on_file(self) -> OnFile:
        """The latest of each player's. Those older than the last entry are checked again."""
        state, found = self.state, OnFile({}, {}, {})
        if state.tournament.champion:
            return found
        for row in self._latest():
            if self._spent_at_the_table(row):
                continue
            try:
                row = self._checked_again(row) if row.head != state.head else row
            except Refused as error:
                found.problems[row.entrant] = str(error)
            else:
                (found.standing if row.standing else found.orders)[row.entrant] = row
        return found

    def _spent_at_the_table(self, row: OrderRow) -> bool:
        """An order from before a game night stands only where it is still called for."""
        called = self.turn.called
        stands = row.standing or (row.entrant in called and not called[row.entrant])
        return not stands and row.head < self.state.last_answer

    def _latest(self) -> list[OrderRow]:
        state, rows = self.state, self.repository.orders(self.head, max(self.state.turn, 1))
        rows = [*self._due_from_ahead(rows), *(row for row in rows if row.deal != AHEAD)]
        latest = {(x.entrant, x.standing): x for x in rows if x.standing or x.deal == state.deal}
        if seen := self.seen:  # it may have been played on orders that the GM had mended
            for entrant in seen.then.called.keys() & seen.act.orders.keys():
                unfiled = OrderRow(entrant, False, "", "", state.turn, state.deal, 0, 0)
                if (row := latest.get((entrant, False), unfiled)).head < seen.entry:
                    latest[entrant, False] = row._replace(
                        given=json.dumps(seen.act.orders[entrant])
                    )
        # Standing orders of earlier turns are on the sheets by now.
        return [row for row in latest.values() if row.turn >= state.turn]

    def _due_from_ahead(self, rows: list[OrderRow]) -> Iterator[OrderRow]:
        """As orders for this turn. They go with the others if its orders are reopened."""
        earlier = [row for row in rows if row.turn < self.state.turn]
        for (entrant, for_a_match), row in self._unspent(earlier, self.turn.called).items():
            if self.turn.calls_for(entrant, for_a_match):
                yield row._replace(standing=False, turn=self.state.turn, deal=0)

    def ahead(self, *entrants: Id) -> list[OrderRow]:
        """Their orders that still wait for their turn."""
        rows = self.repository.orders(self.head, max(self.state.turn, 1))
        return [
            row
            for (entrant, for_a_match), row in self._unspent(rows, entrants).items()
            if row.turn == self.state.turn or not self.turn.calls_for(entrant, for_a_match)
        ]

    def _unspent(
        self, rows: list[OrderRow], entrants: Container[Id]
    ) -> dict[tuple[Id, bool], OrderRow]:
        """The latest of each kind that was given ahead, unless a past turn has taken it."""
        found: dict[tuple[Id, bool], OrderRow] = {}
        for row in (row for row in rows if row.deal == AHEAD and row.entrant in entrants):
            given = json.loads(row.given)
            if isinstance(given, dict) and TAKEN_BACK in given:
                found.pop((row.entrant, given[TAKEN_BACK]), None)
                continue
            key = (row.entrant, self.turn.is_for_a_match(given))
            turns = range(row.turn + 1, self.state.turn)
            if not any(self._as_it_opened(turn).calls_for(*key) for turn in turns):
                found[key] = row
        return found

    def _as_it_opened(self, turn: int) -> OpenTurn:
        if turn not in self.turn.earlier:
            before = self.state.turns[turn - 1].first - 1
            self.turn.earlier[turn] = OpenTurn(Log(self.repository).state_after(before))
        return self.turn.earlier[turn]

    def _checked_again(self, row: OrderRow) -> OrderRow:
        if row.entrant not in self.state.tournament.sheets:
            raise Refused("whoever gave it has left their place")
        if row.standing:
            self.turn.checked_standing(row.entrant, json.loads(row.given))
            return row
        given = self.turn.checked(row.entrant, json.loads(row.given))
        if self.seen and row.head < self.seen.entry and not self._same_match(row.entrant):
            raise Refused("it was meant for another opponent")  # and an undone post gave it away
        return row._replace(given=json.dumps(given))

    def _same_match(self, entrant: Id) -> bool:
        return bool(self.seen and self.turn.match_of(entrant) == self.seen.then.match_of(entrant))

    def has_seen_the_turn(self, entrant: Id) -> bool:
        """Whether an undone post has shown a player this very match, and their order stands."""
        if not self.seen or entrant not in self.seen.then.called:
            return False
        same_question = self.turn.called.get(entrant) == self.seen.then.called[entrant]
        return same_question and self._same_match(entrant) and entrant not in self.on_file.problems

    @property
    def came_back_as_it_was(self) -> bool:
        """Whether the turn was undone, and nobody has had to order since."""
        if not self.seen or self.seen.then.tournament.pairs != self.state.tournament.pairs:
            return False
        return all(row.head < self.seen.entry for row in self.on_file.orders.values())

    def file(
        self, given: Mapping[Id, Given], standing: bool, mistyped: bool, ahead: bool = False
    ) -> list[bool]:
        """Says of each whether it replaces another, whose dice it keeps if that was `mistyped`."""
        state, rows, replaces = self.state, [], []
        turn, now = max(state.turn, 1), int(time.time())
        standing, deal = (True, AHEAD) if ahead else (standing, state.deal)
        for entrant, order in given.items():
            earlier = [
                row
                for row in self.repository.orders_of(entrant, self.head, turn)
                if (row.standing, row.deal) == (standing, deal)
            ]
            same = [row.salt for row in earlier if mistyped or json.loads(row.given) == order]
            if same or mistyped:
                salt = same[-1] if same else ""
            elif state.guessable:  # so that a test can be run again
                label = ("salt", state.stamp, entrant, standing)
                salt = derive(self.repository.seed(), *label).hex()[:16]
            else:
                salt = secrets.token_hex(8)
            text = json.dumps(order)
            rows.append(OrderRow(entrant, standing, text, salt, turn, deal, state.head, now))
            if ahead:
                kinds = {self.turn.is_for_a_match(json.loads(x.given)) for x in self.ahead(entrant)}
                replaces.append(self.turn.is_for_a_match(order) in kinds)
            else:
                replaces.append(bool(earlier))
        self.repository.add_orders(self.head, rows)
        return replaces

    def take_back(self, waiting: list[OrderRow]) -> None:
        """Orders that were given `ahead`."""
        state, rows = self.state, []
        for row in waiting:
            mark = json.dumps({TAKEN_BACK: self.turn.is_for_a_match(json.loads(row.given))})
            rows.append(row._replace(given=mark, turn=state.turn, head=state.head))
        self.repository.add_orders(self.head, rows)

    def next_turn(self) -> acts.Turn:
        orders, standing, problems = self.on_file
        called = self.turn.called
        act = acts.Turn(
            absent=[entrant for entrant in called if entrant not in orders],
            void=sorted(problems),
            deal=self.state.deal,
            orders={one: json.loads(orders[one].given) for one in called if one in orders},
            standing={one: json.loads(row.given) for one, row in sorted(standing.items())},
        )
        act.salts = self._salts(act.absent)
        if self.seen:
            _play_again(act, self.seen.act)
        elif self.attempt:
            act.again = "reopened"
        return act

    def _salts(self, absent: list[Id]) -> dict[Id, str]:
        salts: dict[Id, str] = {}
        for entrant, row in (*self.on_file.orders.items(), *self.on_file.standing.items()):
            salts[entrant] = salts.get(entrant, "") + row.salt
        if self.state.persistent.revealed and not self.state.guessable:
            # With the seed out, a player could work out the dice that silence would bring.
            before = self.seen.act if self.seen else acts.Turn()
            for entrant in (entrant for entrant in absent if entrant not in salts):
                kept = entrant in before.absent
                salts[entrant] = before.salts.get(entrant, "") if kept else secrets.token_hex(8)
        if self.seen:  # a mend gives an order the salt that the absent player had
            salts |= {x: salt for x, salt in self.seen.act.salts.items() if salts.get(x) == ""}
        return {entrant: salt for entrant, salt in sorted(salts.items()) if salt}


def _play_again(act: acts.Turn, before: acts.Turn) -> None:
    """What the GM rolled, retyped or ruled stands, wherever the orders do."""
    entrants = sorted({*act.salts, *before.salts, *act.orders})
    act.fresh = [one for one in entrants if act.salts.get(one) != before.salts.get(one)]
    stands = {*act.fresh}.isdisjoint
    retyped = [x for x, order in act.orders.items() if order != before.orders.get(x, False)]
    act.again = "changed orders" if act.fresh or retyped else "same orders"
    act.amended = [one for one in dict.fromkeys(before.amended + retyped) if stands([one])]
    act.by_hand = [(place, dice) for place, dice in before.by_hand if stands(place.scope)]
    act.overruled = list(filter(stands, before.overruled))
    act.mended = [one for one in before.mended if stands(one.entrants)]
    act.labels = before.labels
