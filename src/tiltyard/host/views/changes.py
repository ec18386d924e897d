"""How two states of a tournament differ, in words."""

from collections.abc import Collection, Iterator

from tiltyard.engine import Id
from tiltyard.engine.match import scores
from tiltyard.record.state import State
from tiltyard.record.undoing import StateAfter
from tiltyard.sheets.changes import sheet_changes

MOST_LINES = 20


def what_changed(old: State, new: State, hidden: Collection[Id] = ()) -> list[str]:
    before, after = old.tournament, new.tournament
    said = list(_matches_changed(old, new))
    if after.champion != before.champion:
        said.append(f"{new.name(after.champion) if after.champion else 'Nobody'} is champion.")
    for entrant, sheet in after.sheets.items():
        if entrant not in before.sheets:
            said.append(f"{sheet.name} is in the field.")
        elif (left := entrant in after.withdrawn) != (entrant in before.withdrawn):
            said.append(f"{sheet.name} {'has left' if left else 'is back in'} the field.")
        if entrant in before.sheets and entrant not in hidden:
            changes = sheet_changes(after.form, before.sheets[entrant], sheet)
            was, now = _condition(old, entrant), _condition(new, entrant)
            both = ((x, was.get(x, "none"), now.get(x, "none")) for x in was | now)
            changes += [one for one in both if one[1] != one[2] and old.turn and new.turn]
            said += [f"{sheet.name}: {in_words(changes)}."] if changes else []
    said += [f"{old.name(x)} has left the field." for x in before.sheets if x not in after.sheets]
    more = [f"And {len(said) - MOST_LINES:,} more."] * (len(said) > MOST_LINES)
    return said[:MOST_LINES] + more


def _condition(state: State, entrant: Id) -> dict[str, str]:
    """What a game keeps beside the lines of a sheet, such as a maiden or a blessing."""
    hook, found = state.tournament.rules.hooks.get("condition"), dict[str, str]()
    for label, words in hook(state.tournament, entrant) if hook else ():
        found[label] = f"{found[label]}, {words}" if label in found else words
    return found


def _matches_changed(old: State, new: State) -> Iterator[str]:
    earlier = {(one.round, one.sides): one for one in old.tournament.fixtures()}
    rounds = {round for round, _ in earlier}
    for one in (one for one in new.tournament.fixtures() if one.sides[1]):
        then, (first, second) = earlier.get((one.round, one.sides)), map(new.name, one.pair)
        was, match = old.game.matches.get(one.pair), new.game.matches.get(one.pair)
        if one.winner and one.loser:
            winner, loser = new.name(one.winner), new.name(one.loser)
            if not then or then.winner != one.winner:
                yield f"{winner} now beats {loser} ({one.round})."
            elif then.how != one.how:
                yield f"{winner} still beats {loser} ({one.round}): {one.how}, not {then.how}."
        elif match and ((then and then.winner) or (was and was.position != match.position)):
            score = " / ".join(scores(match.contest, match.position))
            yield f"{first} v {second} is under way, and now stands at {score}."
        elif not then and one.round in rounds:
            yield f"{first} now meets {second} ({one.round})."


def around_a_mend(state_after: StateAfter, first: int, last: int) -> tuple[State, State]:
    """As it stood after the last turn that these entries played again, without them and with."""
    old, new = state_after(first - 1), state_after(last)
    both = [(was.last, now.last) for was, now in zip(old.turns, new.turns, strict=False)]
    if not both or both[-1][1] < first:  # at a table the turn may be left open
        return old, new
    return state_after(both[-1][0]), state_after(both[-1][1])


def in_words(changes: Collection[Collection[str]]) -> str:
    return "; ".join("{} from {} to {}".format(*change) for change in changes)
