"""Posts, as blocks for any format. They are made from a view, and so can tell no secret."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from statistics import NormalDist

from tiltyard.dice import Event, Rolled
from tiltyard.engine import Block, HouseRules, Line, Table
from tiltyard.engine.events import Healed
from tiltyard.engine.story import Reference
from tiltyard.errors import Refused
from tiltyard.host.corrections.rule_changes import in_words, rule_in_words
from tiltyard.host.views.asking import Deadline, HowToSend, how_to_order
from tiltyard.host.views.visible import Visible
from tiltyard.host.views.wording import notes, settings_in_words, turns_in_words
from tiltyard.record import acts
from tiltyard.record.entry import Entry
from tiltyard.record.state import Luck
from tiltyard.render import narrate
from tiltyard.render.roles import narrate_with_roles, with_details_marked
from tiltyard.render.rolls import describe
from tiltyard.text import listing


def post(
    view: Visible, entries: Sequence[Entry], dice: bool, latest: bool, in_full: bool
) -> list[Block]:
    """The story of some entries. The latest post goes on to what is next."""
    blocks = list(opening(view)) if entries[0].number == 1 else []
    mends = {one.number: one for one in entries if one.kind == acts.Mend.kind}
    # A mend tells anew what it went back over, or says that it can't stand.
    retold = {x for one in mends.values() if not one.undone for x in one.facts["undone"]}
    told = (one for one in entries if in_full or not (one.undone and one.number in retold))
    for mend, some in groupby(told, lambda one: mends.keys() & {one.number, one.act.part_of}):
        blocks += (_mend if mend else _in_order)(view, list(some), dice, in_full)
    if latest:
        blocks += closing(view) if view.champion else call_for_orders(view)
    seal = f"The record's seal at entry {entries[-1].number}: {entries[-1].seal}"
    return [*blocks, Line("note", seal)]


def _title(entry: Entry) -> str:
    return f"Turn {entry.turn} \u2013 {entry.stage}"


def _in_order(
    view: Visible, entries: Sequence[Entry], dice: bool, in_full: bool
) -> Iterator[Block]:
    """Answers at a table, or rolls by hand, tell one story in pieces."""
    headed = 0  # the latest turn at a table
    for (kind, undone, turn), some in groupby(entries, lambda x: (x.kind, x.undone, x.turn)):
        together = list(some)
        is_play = kind == acts.Answer.kind and any(one.events for one in together)
        if is_play and not undone and headed != turn:
            yield Line("heading", _title(together[0]))
            headed = turn
        yield from tell(view, together, dice, in_full)


def _mend(view: Visible, entries: Sequence[Entry], dice: bool, in_full: bool) -> Iterator[Block]:
    mend, *again = entries
    assert isinstance(mend.act, acts.Mend)
    yield from tell(view, [mend])
    if is_latest := not all(one.undone for one in again):
        changed = view.changed_by(mend) or ["In the end, no winner and no sheet is different."]
        yield from (Line("highlight", line) for line in changed)
    for number in () if mend.undone else mend.act.dropped:
        said = notes(view.entries(number, number)[0])[0]
        yield Line("highlight", f"This can't stand, as things have changed: {said}")
    if mend.undone:  # what it did again stands as it was first done
        again = [one for one in again if in_full and isinstance(one.act, acts.Turn)]
    yield from _in_order(view, again, dice, in_full)
    if is_latest and (lost := mend.act.lost):
        yield Line(
            "highlight", f"As things have changed, {turns_in_words(lost)} must be played anew."
        )


def tell(
    view: Visible, entries: Sequence[Entry], dice: bool = True, in_full: bool = False
) -> list[Block]:
    if not entries or entries[0].kind not in (acts.Rolling.kind, acts.Answer.kind):
        return [block for one in entries for block in _tell(view, one, one.events, dice, in_full)]
    last = entries[-1]
    if (
        last.kind == acts.Rolling.kind
        and not last.undone
        and (view.rolled is None or last.turn != view.turn)
    ):
        return []  # it was rolled to its end, and that entry tells all
    return _tell(view, last, [event for one in entries for event in one.events], dice, in_full)


def _tell(
    view: Visible, entry: Entry, events: list[Event], dice: bool, in_full: bool
) -> list[Block]:
    is_prose = isinstance(entry.act, acts.Tell) and not entry.undone
    said = [
        Line("story" if is_prose else "note", "Undone: " * entry.undone + note)
        for note in notes(entry)
    ]
    title = _title(entry) if entry.kind == "turn" else ""
    if entry.undone and not in_full:
        return [Line("note", f"Undone: {title}.")] if title else [*said]
    house = view.house_at(entry.number) if events else view.house
    story = (narrate if in_full else narrate_with_roles)(
        [x for x in events if not isinstance(x, Healed)], view.rules.wording_for(house), dice
    )
    story = [block for block in story if not (isinstance(block, Line) and block.style == "title")]
    ends_a_turn = entry.kind == "draw" or view.ends_a_turn(entry)
    if ends_a_turn and story and getattr(story[-1], "style", "") == "heading":
        story.pop()  # the next round's, which the next turn has in its own
    if entry.kind in ("draw", "turn") and not in_full:
        story = with_details_marked(story)
    if entry.undone and story:
        story.append(Line("highlight", "All of the above was undone, and does not count."))
    heading = [Line("heading", title + " (undone)" * entry.undone)] if title else []
    return [*heading, *said, *story]


def opening(view: Visible) -> Iterator[Block]:
    yield Line("title", view.name)
    house = view.house_at(view.turn_entry(0).number) if view.turn else view.house
    form = view.rules.form_for(house)
    if changed := _house_rules(house):
        yield Table("House rules", ("Rule", "In force"), changed)
    else:
        yield Line("story", "The standard rules are in force, with no house rules.")
    yield Line("story", settings_in_words(view.settings))
    yield Line("subheading", "A blank sheet")
    yield Line("verbatim", form.blank())
    if secret := [one.name for one in form.orders]:
        yield HowToSend("note", f"Send standing orders ({listing(secret)}) to the GM in private.")
    yield Line("subheading", "The dice")
    yield Line(
        "story",
        "Every die comes from a seed that stays secret until the closing post. "
        f"Its SHA-256 is {view.commitment}",
    )
    if view.guessable:
        yield Line("note", "The GM chose this seed, so it may be guessed: it is no secret.")
    yield Line("subheading", "The field")


def _house_rules(house: HouseRules) -> tuple[tuple[str, str], ...]:
    """A row for each switch, and one for all the numbers of an item."""
    meanings = {one["name"]: one["meaning"] for one in house.switches()}
    rows: dict[str, list[str]] = {}
    for name, value in house.differences().items():
        item, _, part = name.rpartition(".")
        if name.startswith(("lines.", "more_lines.")):
            rows["lines"] = ["The herald has some lines of the GM's own."]
        elif name in meanings:
            rows[name] = [f"{in_words(value)}. {meanings[name]}"]
        elif part != "words":
            rows.setdefault(item, []).append(f"{rule_in_words(part)} {in_words(value)}")
    return tuple((rule_in_words(name), ", ".join(parts)) for name, parts in rows.items())


def call_for_orders(view: Visible) -> Iterator[Block]:
    if not view.turn:
        yield Line("heading", "Entries are open")
        entrants = list(view.tournament.sheets)
        yield Line("story", f"Entered so far: {listing(entrants)}.")
        return
    yield Line("heading", f"Next: turn {view.turn} \u2013 {view.stage}")
    yield from _matches(view)
    for notice in view.tournament.notices() if view.waiting_on else ():
        yield Reference(notice.title, notice.head, notice.rows)
    if view.ready and view.waiting_on:
        yield Line("story", f"Orders are in from {listing(view.ready)}.")
    yield from _owed(view, view.waiting_on, "Orders are due from")


def _matches(view: Visible) -> Iterator[Table]:
    if scores := view.under_way:
        rows = tuple((" v ".join(pair), " / ".join(score)) for pair, score in scores.items())
        yield Table("Under way", ("Match", "Score"), rows)
    elif pairs := view.tournament.pairs:
        yield Table("To be played", ("Match",), tuple((" v ".join(pair),) for pair in pairs))


def _owed(view: Visible, names: Sequence[str], lead: str) -> Iterator[Block]:
    if view.is_night:
        yield Line("highlight", "A game night is on, so no orders are due by post.")
        return
    if view.rolled is not None:
        yield Line("highlight", "Orders are closed: the GM has begun to roll this turn by hand.")
        return
    if not names:
        yield Line("highlight", "All orders are in." if view.called else "No orders are needed.")
        yield from _deadline(view)
        return
    players = (view.tournament.sheets[name].player for name in names)
    called = (f"{name} ({one})" if one else name for name, one in zip(names, players, strict=True))
    yield Line("highlight", f"{lead} {listing(called)}.")
    yield from _deadline(view)
    yield from how_to_order(view, names)
    yield Line("note", "Whoever is silent gets their standing orders, and is marked absent.")


def _deadline(view: Visible) -> Iterator[Line]:
    if view.deadline and view.rolled is None:
        sooner = ", or sooner if all orders are in" * (
            view.resolves_early and bool(view.waiting_on)
        )
        yield Deadline(
            "story", f"The turn resolves on {view.deadline:%a %d %b %Y at %H:%M %Z}{sooner}."
        )


def reminder(view: Visible) -> list[Block]:
    if view.champion or not view.turn:
        raise Refused(f"there are no orders to wait for: {view.stage.lower()}")
    heading = Line("heading", f"Reminder: turn {view.turn} \u2013 {view.stage}")
    return [heading, *_owed(view, view.waiting_on, "The heralds still wait on")]


def status(view: Visible) -> Iterator[Block]:
    yield Line("title", view.name)
    if not view.turn:
        yield from call_for_orders(view)
        return
    if view.champion:
        yield from view.boards()
        yield Line("highlight", f"{view.champion} is champion.")
        return
    yield Line("heading", f"Turn {view.turn} \u2013 {view.stage}")
    yield from view.boards()
    yield from _matches(view) if view.under_way else ()
    if view.ready:
        yield Line("story", f"Orders are in from {listing(view.ready)}.")
    yield next(_owed(view, view.waiting_on, "Waiting on"))
    yield from _deadline(view)


def closing(view: Visible) -> Iterator[Block]:
    yield luck_table(view.dice_thrown)
    yield Line("subheading", "The dice")
    yield Line("story", f"The seed was {view.seed}")
    yield Line(
        "story",
        f"Its SHA-256 is {view.commitment}, as the opening post said. "
        "With the public record, anyone who has Tiltyard can verify every die.",
    )


def rolls_table(entries: Sequence[Entry]) -> Table:
    entry, events = entries[0], (event for one in entries for event in one.events)
    thrown = [one for one in events if isinstance(one, Rolled) and one.faces]
    rows = tuple((str(number), describe(one)) for number, one in enumerate(thrown, 1))
    title = f"turn {entry.turn} ({entry.stage})" if entry.turn else "the draw"
    return Table(f"The rolls of {title}", ("Roll", "Result"), rows)


def luck_table(luck: Mapping[str, Luck]) -> Table:
    """High dice are not always good: some games roll under a skill."""
    shares = {
        name: NormalDist().cdf((one.thrown - one.expected) / (one.variance**0.5 or 1))
        for name, one in luck.items()
    }
    rows = tuple(
        (
            name,
            f"{one.dice:,}",
            f"{one.thrown / one.dice:.2f}",
            f"{one.expected / one.dice:.2f}",
            f"{min(max(shares[name], 0.01), 0.99):.0%}",
        )
        for name, one in sorted(luck.items(), key=lambda pair: -shares[pair[0]])
    )
    return Table("Luck", ("Name", "Dice", "Average", "Fair average", "Higher than"), rows)
