"""After a past turn is mended, coming back to the present."""

import re
from collections.abc import Sequence

from tiltyard.errors import Refused
from tiltyard.host import acts, mending
from tiltyard.host.ledger import Ledger
from tiltyard.host.record import Entry
from tiltyard.host.state import State
from tiltyard.host.wording import notes

_NUMBER = re.compile(r"[+-]?[0-9][0-9,]*")


def catch_up(ledger: Ledger, gone: Sequence[int]) -> None:
    """Do undone entries again, until a turn is no longer the one that its orders were meant for.

    Whoever had left stays away even then. The record names all else that was not done again.
    """
    on_course = True
    for number in gone:
        head = ledger.shelf.head()
        now, then = ledger.call(head).state, ledger.state_after(number - 1)
        act = ledger.whole_act(number)
        if isinstance(act, acts.Turn):
            on_course = on_course and _same_matches(now, then)
            if on_course:
                again = ledger.next_turn(head)
                on_course = {*again.absent} <= {*act.absent} and {*again.void} <= {*act.void}
                if on_course:
                    ledger.do(again)
            continue
        leaves = isinstance(act, acts.Withdraw | acts.Substitute)
        if not ((on_course or leaves) and _done_again(ledger, act, now, then)):
            entry = Entry.of(ledger.shelf.entries(number, number)[0])
            said = f"Not done again, as things have changed: {notes(entry)[0]}"
            ledger.do(acts.Note(text=said[: acts.MAX_REASON]))


def _same_matches(now: State, then: State) -> bool:
    ours, theirs = now.tournament, then.tournament
    same = (ours.pairs, now.under_way) == (theirs.pairs, then.under_way)
    return same and not ours.champion and ours.remaining() == theirs.remaining()


def _done_again(ledger: Ledger, act: acts.Act, now: State, then: State) -> bool:
    field = now.tournament
    match act:
        case acts.Award() if not any({*pair} == {act.winner, act.loser} for pair in field.pairs):
            return False
        case acts.Withdraw() | acts.Substitute() | acts.Correct() if act.name not in field.sheets:
            return False
    try:
        if isinstance(act, acts.Correct):
            act = _correction(act, now, then)
        ledger.do(act)
    except Refused:
        return False
    return True


def _correction(act: acts.Correct, now: State, then: State) -> acts.Correct:
    """On a sheet that now differs, numbers move by as much as they did."""
    if now.tournament.sheets[act.name] == then.tournament.sheets[act.name]:
        return act
    moves = []
    for label, *values in act.changes:
        if not all(map(_NUMBER.fullmatch, values)):
            raise Refused(f"{label} is no number")
        old, new = (int(value.replace(",", "")) for value in values)
        moves.append(f"{label}+={new - old}")
    return mending.correction(now, act.name, moves, act.reason)
