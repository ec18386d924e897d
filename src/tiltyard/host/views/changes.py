"""How two states of a tournament differ, in words."""

from collections.abc import Collection

from tiltyard.engine import Id
from tiltyard.record.state import State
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


def in_words(changes: Collection[Collection[str]]) -> str:
    return "; ".join("{} from {} to {}".format(*change) for change in changes)
