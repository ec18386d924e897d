"""What the record says of the GM's acts."""

from collections.abc import Iterator

from tiltyard.engine import Phrase, Wording
from tiltyard.host import acts
from tiltyard.host.record import Entry
from tiltyard.text import listing

WORDING: Wording = {
    "Overruled": Phrase("highlight", "The GM overrules that: {winner} beats {loser}."),
}


def notes(entry: Entry) -> list[str]:
    said = list(_notes(entry))
    if reason := entry.act.reason:
        said.append(f"{said.pop() if said else ''} The reason given: {reason}".strip())
    return said


def _notes(entry: Entry) -> Iterator[str]:
    act, facts = entry.act, entry.facts
    match act:
        case acts.Configure():
            now = (f"{name.replace('_', ' ')} {value}".lower() for name, value in act.settings)
            yield f"The GM's settings are now: {', '.join(now)}."
        case acts.Rules():
            yield "The GM changes the house rules."
        case acts.Enter(stock=[_, *_]):
            yield f"Stock opponents fill the field: {listing(act.stock)}."
        case acts.Enter():
            yield f"Entered: {listing(facts['names'])}."
        case acts.Draw(pairings=[_, *_]):
            yield "The GM sets the pairings."
        case acts.Turn():
            yield from _turn(act)
        case acts.Undo():
            yield from _undo(act, facts["turns"], len(facts["undone"]), facts["seed_is_out"])
        case acts.Withdraw():
            yield f"The GM withdraws {act.name}."
        case acts.Correct():
            changes = "; ".join(f"{field} from {old} to {new}" for field, old, new in act.changes)
            yield f"The GM corrects {act.name}: {changes}."
        case acts.Substitute():
            stock = ", a stock opponent," * act.stock
            yield f"{facts['names'][0]}{stock} takes the place of {act.name}."
            for name, slip in act.admitted:
                yield f"By the GM's leave, {name} enters as written: {slip}."
        case acts.Award():
            yield f"The GM awards {act.winner} the match against {act.loser}."
        case acts.Modify(modifier=one):
            rolls = "each roll in their next match" if one.whole_match else "their next roll"
            yield f'The GM gives {one.name} {one.amount:+} on {rolls} for "{one.roll}".'
        case acts.Note():
            yield act.text
        case acts.Unseal():
            yield f"The GM opens the sealed orders in turn {max(entry.turn, 1)}."


def _turn(act: acts.Turn) -> Iterator[str]:
    if act.again == "same orders":
        yield "This turn is played again, on the same orders and with the same dice."
    elif act.again == "reopened":
        yield "This turn is played again, on reopened orders and with fresh dice."
    if act.fresh:
        yield (
            f"This turn is played again. The orders of {listing(act.fresh)} changed, so their "
            "dice and the judge's are fresh."
        )
    if act.amended:
        yield f"The GM retyped the orders of {listing(act.amended)}, and kept their dice."
    if act.void:
        yield f"Orders that could no longer be obeyed were set aside for {listing(act.void)}."
    if act.absent:
        yield f"Absent, and played by default: {listing(act.absent)}."


def _undo(act: acts.Undo, turns: list[int], entries: int, seed_is_out: bool) -> Iterator[str]:
    if not turns:
        yield f"The GM takes back their last act, entry {act.back_to} of the record."
        return
    which = f"turn {turns[0]}" if len(turns) == 1 else f"turns {turns[0]} to {turns[-1]}"
    since = ", with all that was corrected or changed since" * (entries > len(turns))
    if seed_is_out:
        yield "The seed and the standing orders have been revealed, and can't be made secret again."
    yield f"The GM undoes {which}{since}. " + (
        "Orders are reopened, and the dice will be fresh."
        if act.reopen
        else "The orders stand, and unchanged they give the same dice."
    )
