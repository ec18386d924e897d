"""A game night: a hosted tournament, played at a table one answer at a time.

Every command names what it saw, and is refused as `Stale` if that has passed.
"""

import json
import zlib
from collections.abc import Callable, Collection

from tiltyard.dice import Roll
from tiltyard.errors import Refused
from tiltyard.host import Host, Stale
from tiltyard.host.ordering import Unwise
from tiltyard.host.orders.open_turn import OpenTurn, Reading, Wish
from tiltyard.host.orders.sealed import OnFile
from tiltyard.record import acts, undoing
from tiltyard.record.hosted_turn import says_best
from tiltyard.record.log import Changeset, Log
from tiltyard.record.state import State
from tiltyard.table import asking
from tiltyard.table.entries import Choice, Interval, Modifier, OrderWanted, Pause, Wanted
from tiltyard.text import tidy

Players = Collection[str] | None  # the entrants for whom someone may act, or None for the GM


def last_seen(state: State) -> str:
    """Names the last thing done, for the GM's commands."""
    return f"{state.trail[-1] if state.trail else 0}.{state.persistent.last_undo}"


def stamp_of(state: State, wanted: Wanted) -> str:
    """Names one asking of a question. It outlasts another player's secret answer, and no undo."""
    return f"{key_of(state, wanted)}.{state.persistent.last_undo}"


def key_of(state: State, wanted: Wanted) -> str:
    """Names a question at one point of play."""
    match, steps = asking.match_in_play(state), sum(map(len, state.played_in.values()))
    what = str(wanted) if isinstance(wanted, Roll) else wanted[0]
    asked = (type(wanted).__name__, what, match and match.pair, state.game.plans is None)
    return f"{state.turn}.{steps}.{zlib.crc32(repr(asked).encode()):x}"


def answered_by(state: State, wanted: Wanted) -> tuple[str, ...]:
    """The players who may answer, besides the GM."""
    if isinstance(wanted, Interval):
        return ()
    if isinstance(wanted, Pause):
        match = asking.match_in_play(state)
        return match.contest.names if match else ()
    return (wanted.who,)


def may_undo(state: State, log: Log, by: Players) -> bool:
    """The GM goes back as far as the night's start. A player takes back only what is unseen."""
    if not state.is_night:
        return False
    first, last = log.entry(undoing.last_act(state)), log.entry(state.trail[-1])
    if by is None and isinstance(first.act, acts.Sit):
        return log.state_after(first.number - 1).is_night  # then it only changed who rolls
    if by is None:
        return not isinstance(first.act, acts.Mend)
    if not isinstance(last.act, acts.Answer) or last.events or last.facts["matches"]:
        return False
    return state.tournament.names().get(last.act.entrant) in by and not last.act.part_of


class Night:
    def __init__(self, host: Host) -> None:
        self.host = host

    def begin(self, by_hand: Collection[str], seen: str | None = None) -> None:
        """These entrants throw their own dice. If the night is on already, only that changes."""

        def act(state: State, on_file: OnFile) -> acts.Sit:
            OpenTurn(state).check_in_play()
            return acts.Sit(
                by_hand=[*map(state.find, by_hand)],
                sitting=len(state.trail),
                standing={one: json.loads(row.given) for one, row in on_file.standing.items()},
            )

        self._do(act, seen, at_night=False)

    def stop(self, seen: str | None = None) -> None:
        self.do(lambda state: acts.Rise(), seen)

    def answer(self, stamp: str, wish: Wish, by: Players = None, anyway: bool = True) -> None:
        """An empty wish keeps to the standing orders, has the program roll, or goes on.

        An order with warnings or slips is refused as `Unwise`, unless it is given `anyway`.
        """

        def act(state: State) -> acts.Act:
            asked = {stamp_of(state, one): one for one in asking.wanted(state)}
            if (wanted := asked.get(stamp)) is None:
                raise Stale("that has been answered already, or play has moved on")
            if by is not None and not any(one in by for one in answered_by(state, wanted)):
                raise Refused("that is not yours to answer")
            if isinstance(wanted, OrderWanted):
                return _order(state, wanted.who, wish, anyway)
            assert isinstance(wish, str)
            if isinstance(wanted, Choice) and not wish and _left_to_the_solver(state, wanted.who):
                return acts.Answer(entrant=state.find(wanted.who))
            return asking.answer(state, wanted, tidy(wish))

        self.do(act)

    def finish(self, seen: str | None = None) -> None:
        """The program plays the rest of the match, by standing orders or else at its best."""
        self.do(lambda state: acts.Answer(how="finish"), seen)

    def modify(self, modifier: Modifier, seen: str | None = None) -> None:
        self.do(lambda state: asking.modify(state, modifier), seen)

    def undo(self, seen: str | None = None, by: Players = None) -> None:
        def act(state: State) -> acts.Undo:
            if not may_undo(state, self.host.log, by):
                raise Refused("there is nothing to undo" if by is None else "ask the GM to undo")
            return acts.Undo(back_to=undoing.last_act(state), at_night=True)

        self.do(act, seen)

    def do(self, act: Callable[[State], acts.Act], seen: str | None = None) -> None:
        """Do an act, and let the program play on until a person is wanted."""
        self._do(lambda state, on_file: act(state), seen)

    def _do(
        self, make: Callable[[State, OnFile], acts.Act], seen: str | None, at_night: bool = True
    ) -> None:
        def work(changes: Changeset) -> None:
            state, filed = changes.state, self.host.orders_after(changes).on_file
            if seen not in (None, last_seen(state)):
                raise Stale("that has been done already, or play has moved on")
            if at_night and not state.is_night:
                raise Stale("the game night has stopped")
            changes.do(act := _with_orders(make(state, filed), filed))
            if isinstance(act, acts.Undo | acts.Rise):
                return
            if asking.is_for_the_program(changes.state) or _opens_a_turn(changes.state, act):
                filed = self.host.orders_after(changes).on_file
                changes.do(_with_orders(acts.Answer(how="none"), filed))

        self.host.change(work)


def _opens_a_turn(state: State, act: acts.Act) -> bool:
    """Orders from the post may be waiting then."""
    return not state.tournament.champion and (isinstance(act, acts.Sit) or not state.begun)


def _with_orders(act: acts.Act, on_file: OnFile) -> acts.Act:
    if isinstance(act, acts.Answer):
        rows = on_file.orders.items()
        act.orders = {one: json.loads(row.given) for one, row in rows if one != act.entrant}
    return act


def _order(state: State, name: str, wish: Wish, anyway: bool) -> acts.Answer:
    turn, entrant = OpenTurn(state), state.find(name)
    read = turn.reading(entrant, wish) if wish else Reading(None)
    # No receipt follows at the table, so a corrected word is shown before it is sealed.
    if not anyway and (doubts := [*read.slips, *turn.warnings(entrant, read.given)]):
        raise Unwise(*doubts)
    return acts.Answer(entrant=entrant, given=read.given)


def _left_to_the_solver(state: State, name: str) -> bool:
    match = asking.match_in_play(state)
    assert match
    orders = match.contest.sheets[match.contest.names.index(name)].orders
    return state.settings.allow_best and says_best(orders, state.tournament.form)
