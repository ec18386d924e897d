"""What the record says of the GM's acts, and a receipt of an order's slips."""

from collections.abc import Iterable, Iterator, Sequence

from tiltyard.engine import Id
from tiltyard.engine.modifiers import WaitingModifier
from tiltyard.host.corrections import rule_changes
from tiltyard.host.views.changes import in_words
from tiltyard.record import acts
from tiltyard.record.entry import Entry
from tiltyard.record.settings import HostSettings
from tiltyard.record.state import turn_in_words
from tiltyard.text import listing, plural


def notes(entry: Entry) -> list[str]:
    said = list(_notes(entry))
    if reason := entry.act.reason:
        said.append(f"{said.pop() if said else ''} The reason given: {reason}".strip())
    return said


def slip_remarks(slips: Sequence[str]) -> list[str]:
    return [f"The herald {slip}." for slip in slips]


def turns_in_words(turns: Sequence[int]) -> str:
    return f"turn {turns[0]}" if len(turns) == 1 else f"turns {turns[0]} to {turns[-1]}"


def settings_in_words(settings: HostSettings) -> str:
    pace = {
        "match": "Each turn plays its matches to the end, on the orders given.",
        "choice": "Matches stop for each choice, and each stop is a turn.",
    }[settings.pace]
    best = ' Ordering "best" is not allowed.' * (not settings.allow_best)
    stock = " Stock opponents' sheets are not posted, but their rolls show the numbers they use."
    return pace + best + stock * settings.hide_stock


def modifier_in_words(one: WaitingModifier, round_is: str, whose: str) -> str:
    rolls = f"each roll in {whose} next match" if one.whole_match else f"{whose} next roll"
    kind = f'for "{one.roll}"' if one.roll else f"({one.source})"
    if one.rounds:
        rolls, kind = "each roll", f"{kind}, for {plural(one.rounds, round_is)}, counting this one"
    return f"{one.amount:+} on {rolls} {kind}"


def _notes(entry: Entry) -> Iterator[str]:
    act, facts, name = entry.act, entry.facts, entry.name
    match act:
        case acts.Configure():
            odds = " Players may see the odds." * act.settings.show_odds
            yield f"The GM changes the settings. {settings_in_words(act.settings)}{odds}"
        case acts.Found(champions=[_, *_]):
            roll = (f"{who} ({where})" for where, who in act.champions)
            yield f"Past champions: {'; '.join(roll)}."
        case acts.Rules(changes=[]):
            yield "The GM changes the house rules."
        case acts.Rules() | acts.Amend():
            changes = "; ".join(_rule_change(*one) for one in act.changes)
            yield f"The GM changes the house rules from now on: {changes}."
        case acts.StartEvent():
            yield "The GM starts an event."
        case acts.Tell():
            yield from act.paragraphs
        case acts.Enter() if entry.turn:
            yield f"Entered late: {listing(facts['names'])}."
        case acts.Draw(seeded="list" | "odds"):
            yield f"The field is seeded by {'exact odds' if act.seeded == 'odds' else 'the GM'}."
        case acts.Enter(stock=[_, *_]):
            yield f"Stock opponents fill the field: {listing(act.stock)}."
        case acts.Enter() | acts.Seat():
            yield f"Entered: {listing(facts['names'])}."
        case acts.Draw(pairings=[_, *_]):
            yield "The GM sets the pairings."
        case acts.Turn():
            yield from _turn(act, entry)
        case acts.Rolling():
            seen = plural(len(act.dice), "roll")
            yield f"The GM rolls {turn_in_words(entry.turn)} by hand, and has seen {seen} of it."
        case acts.Sit():
            dice = "The players throw their own dice" if act.by_hand else "Tiltyard rolls"
            yield f"Play goes on at a game night. {dice}."
        case acts.Rise():
            yield "The game night stops, and play goes on by post."
        case acts.Undo(at_night=True) if not facts["turns"]:
            yield f"Entry {act.back_to} is taken back at the table."
        case acts.Undo():
            yield from _undo(act, entry)
        case acts.Mend():
            yield f"In {turn_in_words(act.turn)}, the GM {_mended(act.mended, entry)}"
            if act.unanswered:
                answers = plural(act.unanswered, "later answer")
                yield f"Play takes another course, and {answers} at the table can't stand."
            if act.unfinished:
                yield f"Turn {act.unfinished} is open again, and must be played to its end."
        case acts.Withdraw():
            yield f"The GM withdraws {name(act.entrant)}."
        case acts.Correct() if act.prize:
            prize = f"{act.prize.rstrip('.')} ({in_words(act.changes)})"
            yield f"The GM gives {name(act.entrant)} a prize: {prize}."
        case acts.Correct():
            yield f"The GM corrects {name(act.entrant)}: {in_words(act.changes)}."
        case acts.Heal():
            for entrant, changes in zip(act.entrants, facts["changes"], strict=True):
                yield f"The GM heals {name(entrant)}: {in_words(changes) or 'no harm is left'}."
        case acts.Substitute():
            stock = ", a stock opponent," * act.stock
            yield f"{facts['names'][0]}{stock} takes the place of {name(act.entrant)}."
            for admitted, slip in act.admitted:
                yield f"By the GM's leave, {admitted} enters as written: {slip}."
        case acts.Award():
            yield f"The GM awards {name(act.winner)} the match against {name(act.loser)}."
        case acts.Modify(modifier=one):
            whom = act.whom or name(one.entrant)
            yield f"The GM gives {whom} {modifier_in_words(one, act.round_is, 'their')}."
        case acts.Note():
            yield act.text
        case acts.Unseal():
            yield f"The GM opens the sealed orders in turn {max(entry.turn, 1)}."


def _rule_change(rule: str, old: str, new: str) -> str:
    name = rule_changes.rule_in_words(rule)
    if old and new:
        return f"{name} from {old} to {new}"
    if new:
        return f"{name} is added" + f" ({new})" * (not rule.endswith(f".{new}"))
    return f"{name} is removed" if old else f"new wording for {name}"


def _mended(mended: acts.Mended, entry: Entry) -> str:
    match mended:
        case acts.OrderMended():
            deed = f"retyped the orders of {entry.name(mended.entrant)}, and kept their dice"
        case acts.RollMended(place=place):
            roll = ", ".join(filter(None, (entry.name(place.who), place.what)))
            deed = f"changed roll {mended.number} ({roll}) from {mended.was} to {mended.now}"
        case acts.ResultMended():
            deed = f"gave {entry.name(mended.winner)} the match against {entry.name(mended.loser)}"
    return f"{deed}. The reason given: {mended.reason}"


def _turn(act: acts.Turn, entry: Entry) -> Iterator[str]:
    def names(entrants: Iterable[Id]) -> str:
        return listing(map(entry.name, entrants))

    if act.again == "reopened":
        yield "This turn is played again, on reopened orders and with fresh dice."
    elif act.fresh:
        yield (
            f"This turn is played again. The orders of {names(act.fresh)} changed, so their "
            "dice and the judge's are fresh."
        )
    elif act.mended or act.amended:
        yield "This turn is played again. Its orders and dice are the same, but for the following."
    elif act.again:
        yield "This turn is played again, on the same orders and with the same dice."
    yield from (f"The GM {_mended(one, entry)}" for one in act.mended)
    if act.amended:
        yield f"The GM retyped the orders of {names(act.amended)}, and kept their dice."
    if act.void:
        yield f"Orders that could no longer be obeyed were set aside for {names(act.void)}."
    if act.absent:
        yield f"Absent, and played by default: {names(act.absent)}."


def _undo(act: acts.Undo, entry: Entry) -> Iterator[str]:
    turns, facts = entry.facts["turns"], entry.facts
    if facts.get("restored"):
        yield f"The GM takes back the mend of entry {act.back_to}, and all is as before it."
        return
    if not turns:
        yield f"The GM takes back their last act, entry {act.back_to} of the record."
        return
    if act.at_night:
        yield f"The GM takes back the last step of {turns_in_words(turns)}, which is open again."
        return
    since = ", with all that was corrected or changed since" * (len(facts["undone"]) > len(turns))
    dice = "The orders stand, and unchanged they give the same dice."
    dice = "Orders are reopened, and the dice will be fresh." if act.reopen else dice
    if facts.get("at_a_table"):
        dice = "Orders are reopened. " * act.reopen + (
            "What was played at the table goes too. The same answers there give the same dice."
        )
    if facts["seed_is_out"]:
        yield "The seed and the standing orders have been revealed, and can't be made secret again."
    yield f"The GM undoes {turns_in_words(turns)}{since}. {dice}"
