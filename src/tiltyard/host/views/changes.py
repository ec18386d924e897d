"""How two states of a tournament differ, in words."""

from collections.abc import Collection

from tiltyard.engine import Id
from tiltyard.record.state import State
from tiltyard.record.undoing import StateAfter
from tiltyard.sheets.changes import sheet_changes

MOST_LINES = 20


def what_changed(old: State, new: State, hidden: Collection[Id] = ()) -> list[str]:
    before, after = old.tournament, new.tournament
    winners = {(one.round, one.sides): one.winner for one in before.fixtures()}
    said = [
        f"{new.name(one.winner)} now beats {new.name(one.loser)} ({one.round})."
        for one in after.fixtures()
        if one.winner and one.loser and winners.get((one.round, one.sides)) != one.winner
    ]
    said += [
        f"The match of {new.name(one.pair[0])} and {new.name(one.pair[1])} is undecided again."
        for one in after.fixtures()
        if one.sides in new.game.matches and not one.winner and winners.get((one.round, one.sides))
    ]
    if after.champion != before.champion:
        said.append(f"{new.name(after.champion) if after.champion else 'Nobody'} is champion.")
    for entrant, sheet in after.sheets.items():
        if entrant not in before.sheets:
            said.append(f"{sheet.name} is in the field.")
        elif (left := entrant in after.withdrawn) != (entrant in before.withdrawn):
            said.append(f"{sheet.name} {'has left' if left else 'is back in'} the field.")
        if entrant in before.sheets and entrant not in hidden:
            changes = sheet_changes(after.form, before.sheets[entrant], sheet)
            said += [f"{sheet.name}: {in_words(changes)}."] if changes else []
    said += [f"{old.name(x)} has left the field." for x in before.sheets if x not in after.sheets]
    more = [f"And {len(said) - MOST_LINES:,} more."] * (len(said) > MOST_LINES)
    return said[:MOST_LINES] + more


def around_a_mend(state_after: StateAfter, first: int, last: int) -> tuple[State, State]:
    """As it stood after the last turn that these entries played again, without them and with."""
    old, new = state_after(first - 1), state_after(last)
    both = [(was.last, now.last) for was, now in zip(old.turns, new.turns, strict=False)]
    if not both or both[-1][1] < first:  # at a table the turn may be left open
        return old, new
    return state_after(both[-1][0]), state_after(both[-1][1])


def in_words(changes: Collection[Collection[str]]) -> str:
    return "; ".join("{} from {} to {}".format(*change) for change in changes)
