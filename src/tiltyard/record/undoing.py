"""Going back, for an undo or a mend. Entries are never erased; the state before them comes back."""

from collections.abc import Callable

from tiltyard.engine.storing import Json
from tiltyard.errors import Refused
from tiltyard.record.state import State

StateAfter = Callable[[int], State]


def last_act(state: State) -> int:
    """The first entry of the last thing done."""
    if not state.trail:
        raise Refused("there is nothing to undo")
    return state.part_of.get(state.trail[-1], state.trail[-1])


def go_back(
    state: State, back_to: int, reopen: bool, state_after: StateAfter
) -> tuple[State, Json]:
    """The state before an entry, and the facts of what went."""
    is_mend = back_to not in state.trail
    if is_mend and back_to != last_act(state):
        raise Refused(f"entry {back_to} is not one that can be taken back")
    before, lasting = state_after(back_to - 1), state.persistent
    gone = [back_to] * is_mend + sorted({*state.trail} - {*before.trail})
    restored = sorted({*before.trail} - {*state.trail})
    if is_mend:
        lasting.attempts = before.persistent.attempts
    else:
        played = {turn: span.last for turn, span in enumerate(state.turns, 1)}
        if state.rolling and state.turn:
            played[state.turn] = state.rolling.entry
        lasting.attempts |= {turn: entry for turn, entry in played.items() if entry >= back_to}
    # What is left of an act that is partly taken back is undone entry by entry.
    broken = state.part_of.get(back_to)
    before.part_of = {entry: first for entry, first in before.part_of.items() if first != broken}
    before.head, before.persistent = state.head, lasting
    lasting.undone = sorted({*lasting.undone, *gone} - {*restored})
    lasting.last_undo = state.head
    if reopen:
        lasting.deals |= dict.fromkeys(range(before.turn, lasting.furthest + 1), state.head)
    facts: Json = {"undone": gone, "turns": list(range(max(before.turn, 1), state.turn))}
    facts |= {"at_a_table": True} if state.last_answer >= back_to else {}
    return before, facts | {"restored": restored, "seed_is_out": lasting.revealed}
