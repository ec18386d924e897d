"""Mending a turn that was played: one edit to its act, and all that came after done again."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, takewhile
from typing import NamedTuple

from tiltyard.dice import Rolled, read_throw
from tiltyard.engine import Id
from tiltyard.errors import Refused
from tiltyard.host.corrections.sheets import correction
from tiltyard.host.orders.open_turn import OpenTurn, Wish
from tiltyard.record import acts, effects
from tiltyard.record.dice import LEFT_TO_THE_HOST
from tiltyard.record.log import Changeset
from tiltyard.record.state import Place, State, turn_in_words
from tiltyard.record.table_turn import asked_of, in_turn, pair_of
from tiltyard.render.rolls import faces_in_words
from tiltyard.text import plural, tidy

_HOSTS_OWN = "the host's own dice"


class _Done(NamedTuple):
    number: int
    act: acts.Act
    then: State  # before it


Play = acts.Draw | acts.Turn | acts.Answer


class Mender:
    """It only adds to a changeset, so its whole effect can be shown before it is written."""

    def __init__(self, changes: Changeset, turn: int | None, reason: str) -> None:
        """By default it is the last turn that is mended."""
        state = changes.state
        self.changes, self.log, self.reason = changes, changes.log, acts.needed(reason)
        self.turn = max(state.turn - 1, 0) if turn is None else turn
        if state.rolling:
            raise effects.still_rolling(state)
        first, last = state.span(self.turn)
        self.own = [self._done(number) for number in state.trail if first <= number <= last]
        self.later = [number for number in state.trail if number > last]
        # A turn by post is one of these, and one at a table has many.
        self.plays = [(act, then) for _, act, then in self.own if isinstance(act, Play)]
        if not self.plays:
            raise Refused("a draw that was made at the table can't be mended")
        # By turn, for a table whose dice come in one run. A game night ends that.
        rows = (self.log.store.entries(one, one)[0] for one in state.trail if one >= first)
        at_the_table = takewhile(lambda row: row.kind != acts.Sit.kind, rows)
        self.last_answers = {x.turn: x.number for x in at_the_table if x.kind == acts.Answer.kind}
        self.astray: set[Id] = set()  # whose match at a table has taken another course

    def _done(self, number: int) -> _Done:
        then = self.log.state_after(number - 1)
        return _Done(number, self.log.whole_act(number, then), then)

    def order(self, entrant: Id, wish: Wish) -> None:
        called = (one for one in reversed(self.plays) if _takes_an_order(*one, entrant))
        act, then = next(called, self.plays[0])
        if isinstance(act, acts.Draw):
            raise Refused("the draw took no orders")
        if entrant not in then.tournament.sheets:
            name = self.changes.state.name(entrant)
            raise Refused(f"{name} had not entered yet in turn {self.turn}")
        given = OpenTurn(then).read(entrant, wish)
        if isinstance(act, acts.Answer) and act.entrant == entrant:
            act.given = given
        else:
            act.orders[entrant] = given
        if isinstance(act, acts.Turn):
            act.absent, act.void = (
                [x for x in some if x != entrant] for some in (act.absent, act.void)
            )
        self._replay(acts.OrderMended(entrant=entrant, reason=self.reason), act)

    def roll(self, number: int, faces: str) -> None:
        thrown, faces = [roll for play in self.plays for roll in self._rolls(*play)], tidy(faces)
        turn = turn_in_words(self.turn)
        if not 1 <= number <= len(thrown):
            took = plural(len(thrown), "roll")
            raise Refused(f"there is no roll {number}: {turn} took {took}")
        act, rolled, place = thrown[number - 1]
        if isinstance(act, acts.Answer) and rolled.by_hand and place not in dict(act.by_hand):
            act.given = None  # it was the die that was typed
        act.by_hand = [one for one in act.by_hand if one[0] != place]
        was, now = faces_in_words(rolled.roll.pool, rolled.faces), _HOSTS_OWN
        if faces not in LEFT_TO_THE_HOST or not faces:
            now = faces_in_words(rolled.roll.pool, read_throw(rolled.roll, faces).faces)
            act.by_hand.append((place, faces))
        if now == was or (now == _HOSTS_OWN and not rolled.by_hand):
            raise Refused(f"roll {number} of {turn} is {now} already")
        mended = acts.RollMended(number=number, place=place, was=was, now=now, reason=self.reason)
        self._replay(mended, act)
        if now == _HOSTS_OWN:  # its faces are known only now
            outcome = next(outcome for done, outcome, _ in self.changes.done if done is act)
            shown = _thrown(outcome)[place]
            mended.now = f"{faces_in_words(shown.roll.pool, shown.faces)}, {now}"

    def _rolls(self, act: Play, then: State) -> list[tuple[Play, Rolled, Place]]:
        trial, seed = State.load(then.dump()), self.log.store.seed()
        played = effects.apply(
            trial, act.model_copy(deep=True), seed, self.log.state_after, live=False
        )
        return [(act, rolled, place) for place, rolled in _thrown(played).items()]

    def result(self, winner: Id, loser: Id) -> None:
        for act, _ in self.plays:
            assert not isinstance(act, acts.Draw)
            others = [pair for pair in act.overruled if pair != (loser, winner)]
            act.overruled = [*others, (winner, loser)]
        mended = acts.ResultMended(winner=winner, loser=loser, reason=self.reason)
        self._replay(mended, self.plays[-1][0])

    def _replay(self, mended: acts.Mended, edited: Play) -> None:
        """Turns stop at the first that is not the one its orders were for. All else goes on."""
        was_open = self.changes.state.turn
        self.changes.do(mend := acts.Mend(turn=self.turn, mended=mended))
        if isinstance(edited, acts.Turn):
            edited.mended.append(mended)
        on_course = True
        for number, act, then in chain(self.own, map(self._done, self.later)):
            try:
                if act is self.plays[0][0] and isinstance(act, acts.Turn):
                    self._play(act, then)
                elif isinstance(act, acts.Turn):
                    if on_course := on_course and _same_turn(self.changes.state, then):
                        self._play(act, then)
                elif isinstance(act, acts.Answer):
                    mend.unanswered += not self._answer(number, act, then) and act.how != "none"
                elif not isinstance(act, acts.Rolling):
                    self.changes.do(self._as_things_stand(act))
            except Refused:
                if act is edited:
                    raise
                if isinstance(act, acts.Turn):
                    on_course = False
                else:
                    mend.dropped.append(number)
        now = self.changes.state
        mend.lost = list(range(now.turn + bool(now.begun), was_open))
        mend.unfinished = now.turn if now.begun and now.turn < was_open else 0

    def _answer(self, number: int, act: acts.Answer, then: State) -> bool:
        """It stands if it answers the same question, as all before it in its match did."""
        now, pair = self.changes.state, pair_of(in_turn(then, act.entrant)[0])
        if pair and act.how != "none":
            act.entrant = act.entrant or pair[0]
        if not then.is_night:
            act.dice_of = act.dice_of[0] if act.dice_of else number, self.last_answers[then.turn]
        same = now.turn == then.turn and now.is_night == then.is_night
        same &= self.astray.isdisjoint(pair)
        if same and asked_of(now, act.entrant) == asked_of(then, act.entrant):
            with suppress(Refused):
                return bool(self.changes.do(act))
        if pair in now.game.matches:
            self.astray.update(pair)
        return False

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
        if isinstance(act, acts.Modify) and act.modifier.roll is None:  # typed in a match
            playing = {one for pair in state.game.matches for one in pair} - self.astray
            if act.modifier.entrant not in playing:
                raise Refused("that match has taken another course")
        if isinstance(act, acts.Correct):
            return correction(state, act.entrant, act.asked, act.reason, True, act.prize)
        return act


def _thrown(outcome: effects.Outcome) -> dict[Place, Rolled]:
    thrown = (one for one in outcome.events if isinstance(one, Rolled) and one.faces)
    return dict(zip(outcome.places, thrown, strict=True))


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


def _takes_an_order(act: Play, then: State, entrant: Id) -> bool:
    called = OpenTurn(then).called
    return entrant in called and (isinstance(act, acts.Turn) or not called[entrant])


def _same_turn(now: State, then: State) -> bool:
    """Whether it has the same matches at the same points, and asks no player who wasn't asked."""

    def matches(state: State) -> object:
        return state.tournament.pairs, {x: one.position for x, one in state.game.matches.items()}

    asked = OpenTurn(now).called.keys() <= OpenTurn(then).called.keys()
    asked &= now.turn == then.turn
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
