"""Live play at one keyboard, as a game night of a hosted tournament."""

from collections.abc import Callable, Collection

from tiltyard.api.play import MatchResult
from tiltyard.engine import Pair
from tiltyard.engine.game import MatchDue, OrdersDue
from tiltyard.host import Host
from tiltyard.record import acts, table_turn
from tiltyard.table import asking
from tiltyard.table.entries import FINISH, Choice, OrderWanted, Typed
from tiltyard.table.live import LiveTournament
from tiltyard.table.night import Night, last_seen, stamp_of


class HostedLive(LiveTournament):
    """It begins a game night. Phones may answer too, if the save is being served."""

    def __init__(self, host: Host, by_hand: Collection[str]) -> None:
        self._night, self._was_on = Night(host), host.state().is_night
        first = host.version().number + 1
        if by_hand or not self._was_on:
            self._night.begin(by_hand)
        self._open()
        self._follow(host.log, host.state(), first, host.version().number)
        self._catch_up()

    def _open(self) -> None:
        """Play up to where people come in."""

    def leave(self) -> None:
        """Play goes on by post, unless the night was on already."""
        state = self._night.host.state()
        if state.is_night and not (self._was_on or state.tournament.champion):
            self._night.stop()

    def _take(self, entry: Typed) -> None:
        night, state = self._night, self._state
        if entry is FINISH:
            self._try(lambda: night.finish(last_seen(state)))
        elif isinstance(entry, str):
            self._try(lambda: night.answer(stamp_of(state, asking.wanted(state)[0]), entry))
        else:
            self._try(lambda: night.modify(entry, last_seen(state)))

    def _do(self, act: acts.Act | None = None) -> None:
        assert act
        self._try(lambda: self._night.do(lambda state: act, last_seen(self._state)))

    def _try(self, command: Callable[[], None]) -> None:
        try:
            command()
        finally:  # it may have been refused because others have moved on
            self._catch_up()

    def _catch_up(self) -> None:
        self._state = self._night.host.state()
        self._follow_the_record()
        self.wanted = next(iter(asking.wanted(self._state) if self._is_on() else ()), None)
        if isinstance(self.wanted, Choice | OrderWanted):  # these are secret from the table
            self.wanted = self.wanted._replace(default="standing orders")

    def _is_on(self) -> bool:
        return self._state.is_night


class HostedMatch(HostedLive):
    """One match that is due, with both sides' dice by hand."""

    def __init__(self, host: Host, pair: Pair) -> None:
        self._pair = pair
        super().__init__(host, [host.state().name(one) for one in pair])

    def _open(self) -> None:
        night, entrant = self._night, self._pair[0]
        while isinstance(due := table_turn.in_turn(night.host.state(), entrant)[0], OrdersDue):
            night.do(lambda state: acts.Answer())
        begins = isinstance(due, MatchDue)  # or else it is under way, and is only taken up
        night.do(lambda state: acts.Answer(how="answer" if begins else "none", entrant=entrant))

    def _is_on(self) -> bool:
        return super()._is_on() and self._pair in self.tournament.pairs

    def result(self) -> MatchResult:  # type: ignore[override]
        met = [one for one in self.tournament.fixtures() if one.sides == self._pair and one.winner]
        name, last = self._state.name, met[-1]
        names = name(self._pair[0]), name(self._pair[1])
        winner = name(last.winner or "")
        return MatchResult(self.rules, self.house, 0, self.events, names, winner, last.how)
