"""Mending a turn that was played: one edit to its act, and all that came after done again."""

from collections.abc import Sequence

from tiltyard.dice import Rolled, read_throw
from tiltyard.engine import Id
from tiltyard.errors import Refused
from tiltyard.host.corrections.sheets import correction
from tiltyard.host.orders.open_turn import OpenTurn, Wish
from tiltyard.record import acts, effects
from tiltyard.record.dice import LEFT_TO_THE_HOST
from tiltyard.record.log import Changeset
from tiltyard.record.state import State
from tiltyard.render.rolls import faces_in_words
from tiltyard.text import plural, tidy


class Mender:
    """It only adds to a changeset, so its whole effect can be shown before it is written."""

    def __init__(self, changes: Changeset, turn: int | None, reason: str) -> None:
        """By default it is the last turn that is mended."""
        state = changes.state
        self.changes, self.log, self.reason = changes, changes.log, acts.needed(reason)
        self.turn = state.turn - 1 if turn is None else turn
        if state.rolling:
            raise effects.still_rolling(state)
        if not 1 <= self.turn < state.turn:
            raise Refused(f"turn {self.turn} has not been played")
        entry = state.turns[self.turn - 1].last
        self.later = [number for number in state.trail if number > entry]
        self.then = self.log.state_after(entry - 1)
        act = self.log.whole_act(entry, self.then)
        if (
            not isinstance(act, acts.Turn)
            or self.log.entry(state.turns[self.turn - 1].first).kind == acts.Answer.kind
        ):
            raise Refused(f"turn {self.turn} was played at the table; undo it to change it")
        self.act = act

    def order(self, entrant: Id, wish: Wish) -> None:
        act = self.act
        act.orders[entrant] = OpenTurn(self.then).read(entrant, wish)
        act.absent, act.void = (
            [x for x in some if x != entrant] for some in (act.absent, act.void)
        )
        self._replay(acts.OrderMended(entrant=entrant, reason=self.reason))

    def roll(self, number: int, faces: str) -> None:
        trial = State.load(self.then.dump())
        seed, act = self.log.store.seed(), self.act.model_copy(deep=True)
        played = effects.apply(trial, act, seed, self.log.state_after, live=False)
        thrown = [one for one in played.events if isinstance(one, Rolled) and one.faces]
        if not 1 <= number <= len(thrown):
            took = plural(len(thrown), "roll")
            raise Refused(f"there is no roll {number}: turn {self.turn} took {took}")
        rolled, place, faces = thrown[number - 1], played.places[number - 1], tidy(faces)
        self.act.by_hand = [one for one in self.act.by_hand if one[0] != place]
        now = "the host's own dice"
        if faces not in LEFT_TO_THE_HOST or not faces:
            now = faces_in_words(rolled.roll.pool, read_throw(rolled.roll, faces).faces)
            self.act.by_hand.append((place, faces))
        if (was := faces_in_words(rolled.roll.pool, rolled.faces)) == now:
            raise Refused(f"roll {number} of turn {self.turn} is {now} already")
        self._replay(
            acts.RollMended(number=number, place=place, was=was, now=now, reason=self.reason)
        )

    def result(self, winner: Id, loser: Id) -> None:
        others = [pair for pair in self.act.overruled if pair != (loser, winner)]
        self.act.overruled = [*others, (winner, loser)]
        self._replay(acts.ResultMended(winner=winner, loser=loser, reason=self.reason))

    def _replay(self, mended: acts.Mended) -> None:
        """Turns stop at the first that is not the one its orders were for. All else goes on."""
        was_open = self.changes.state.turn
        self.changes.do(mend := acts.Mend(turn=self.turn, mended=mended))
        self.act.mended.append(mended)
        self._play(self.act, self.then)
        on_course = True
        for number in self.later:
            act = self.log.whole_act(number, then := self.log.state_after(number - 1))
            try:
                if isinstance(act, acts.Turn | acts.Answer):
                    on_course = on_course and _same_turn(self.changes.state, then)
                    if on_course and isinstance(act, acts.Turn):
                        self._play(act, then)
                    else:
                        on_course = False
                elif not isinstance(act, acts.Rolling):
                    self.changes.do(self._as_things_stand(act))
            except Refused:
                if isinstance(act, acts.Turn):
                    on_course = False
                else:
                    mend.dropped.append(number)
        mend.lost = list(range(self.changes.state.turn, was_open))

    def _play(self, act: acts.Turn, then: State) -> None:
        now = self.changes.state
        settings = act.settings or then.settings
        act.settings = None if settings == now.settings else settings
        act.absent = [entrant for entrant in act.absent if entrant in OpenTurn(now).called]
        act.standing = {x: one for x, one in act.standing.items() if x in now.tournament.sheets}
        act.again, act.fresh = "mended", []
        self.changes.do(act)

    def _as_things_stand(self, act: acts.Act) -> acts.Act:
        state = self.changes.state
        if not all(entrant in state.tournament.sheets for entrant in _named_in(act)):
            raise Refused("they have no place now")
        if isinstance(act, acts.Correct):
            return correction(state, act.entrant, act.asked, act.reason, True, act.prize)
        return act


def _named_in(act: acts.Act) -> Sequence[Id]:
    match act:
        case acts.Withdraw() | acts.Correct() | acts.Substitute():
            return [act.entrant]
        case acts.Heal():
            return act.entrants
        case acts.Award():
            return [act.winner, act.loser]
        case acts.Modify():
            return [act.modifier.entrant, *act.others]
    return []


def _same_turn(now: State, then: State) -> bool:
    """Whether it has the same matches at the same points, and asks no player who wasn't asked."""

    def matches(state: State) -> object:
        return state.tournament.pairs, {x: one.position for x, one in state.game.matches.items()}

    asked = OpenTurn(now).called.keys() <= OpenTurn(then).called.keys()
    return asked and matches(now) == matches(then) and not now.tournament.champion


def turn_of_defeat(state: State, winner: Id, loser: Id) -> int:
    """The turn in which `winner`, as the GM would have it, last lost to `loser`."""
    fixtures, names = state.tournament.fixtures(), (state.name(winner), state.name(loser))
    met = [at for at, one in enumerate(fixtures) if {*one.sides} == {winner, loser} and one.winner]
    if not met:
        raise Refused(f"{names[0]} and {names[1]} have not met, and don't meet this turn")
    if fixtures[met[-1]].winner == winner:
        raise Refused(f"{names[0]} won that match already")
    if not fixtures[met[-1]].played:
        raise Refused("that match was given away, not played; undo what gave it away")
    ended = state.played_in[met[-1]][-1]
    return 1 + sum(span.last < ended for span in state.turns)
