"""A match that stops for each choice has a thread, with its story and a button for each option."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from tiltyard.chat.channel import Channel
from tiltyard.chat.messages import (
    BUTTONS_IN_A_ROW,
    ROWS,
    Message,
    add_deadline,
    in_rows,
    said,
    short_id,
)
from tiltyard.engine import Block, Line, Pair, Table
from tiltyard.engine.events import Forfeited, MatchBegan, MatchEnded
from tiltyard.engine.storing import Json
from tiltyard.host import Entry, View
from tiltyard.record import acts
from tiltyard.render.roles import narrate_with_roles
from tiltyard.text import listing

_MOST_BUTTONS = (ROWS - 1) * BUTTONS_IN_A_ROW  # for options; more than that are left to the menu


def _thread(place: int, names: Sequence[str]) -> tuple[str, str]:
    """Its key and its title, which can't be escaped, and so has a wide @ for any plain one."""
    return short_id(place, *names), " v ".join(names).replace("@", "\uff20")


def _thread_of(entry: Entry, match: Json) -> tuple[str, str]:
    return _thread(match["match"], list(map(entry.name, match["sides"])))


def under_way(view: View) -> dict[str, tuple[tuple[str, str], Pair]]:
    """By key, each match that waits for a player's choice: its thread and its sides."""
    pairs = {pair for pair in view.under_way if any(map(view.question, pair))}
    if not pairs:
        return {}
    fixtures = enumerate(view.tournament.fixtures())
    places = {one.pair: at for at, one in fixtures if one.pair in pairs and not one.winner}
    threads = ((_thread(place, pair), pair) for pair, place in places.items())
    return {thread[0]: (thread, pair) for thread, pair in threads}


def passages(
    view: View, entry: Entry, threads: Collection[str]
) -> Iterator[tuple[tuple[str, str], list[Block]]]:
    """What happened to each match that has a thread."""
    if not isinstance(act := entry.act, acts.Turn):
        yield from (one for one in _awards(view, entry) if one[0][0] in threads)
        return
    for match in entry.facts.get("matches", ()):
        if (thread := _thread_of(entry, match))[0] in threads:
            events = [x for step in match["steps"] for x in entry.events[slice(*step["events"])]]
            wording = view.rules.wording_for(view.house_at(entry.number))
            story = [*map(in_its_place, narrate_with_roles(events, wording, True))]
            pair, last = tuple(map(entry.name, match["sides"])), story[-1] if story else None
            if pair in view.under_way and getattr(last, "text", "") == _score(view, pair).text:
                story.pop()  # the call that follows opens with it
            if absent := [entry.name(one) for one in match["sides"] if one in act.absent]:
                story.insert(0, Line("note", f"Absent, and played by default: {listing(absent)}."))
            yield thread, story


def _awards(view: View, entry: Entry) -> Iterator[tuple[tuple[str, str], list[Block]]]:
    """The matches that a withdrawal or the GM's ruling has ended."""
    ended = [(x.winner, x.loser, "forfeit") for x in entry.events if isinstance(x, Forfeited)]
    if isinstance(act := entry.act, acts.Award):
        ended.append((entry.name(act.winner), entry.name(act.loser), "the GM's ruling"))
    for winner, loser, how in ended:
        news = Line("highlight", f"The match is over: {winner} wins by {how}.")
        for place, fixture in enumerate(view.tournament.fixtures()):
            if fixture.pair in ((winner, loser), (loser, winner)):
                yield _thread(place, fixture.pair), [news]


def in_its_place(block: Block) -> Block:
    """A short post would put a result first, and spoil the telling."""
    return replace(block, role="") if isinstance(block, Line) and block.role == "result" else block


def without_passages(entry: Entry, threads: Collection[str]) -> Entry:
    """A turn for the channel, which gets only the result of a match that has a thread."""
    matches = entry.facts.get("matches", ()) if isinstance(entry.act, acts.Turn) else ()
    steps = (x for one in matches if _thread_of(entry, one)[0] in threads for x in one["steps"])
    told = {at for step in steps for at in range(*step["events"])}
    left = [
        stored
        for at, stored in enumerate(entry.public["events"])
        if at not in told or isinstance(entry.events[at], MatchEnded)
    ]
    return replace(entry, public=entry.public | {"events": left})


def is_all_in_threads(view: View, entry: Entry, threads: Collection[str]) -> bool:
    """Whether the channel can be spared a turn: no match began or ended, and the GM did nothing."""
    if not isinstance(act := entry.act, acts.Turn) or act.again or act.part_of:
        return False
    matches = entry.facts.get("matches", ())
    return (
        bool(matches)
        and all(_thread_of(entry, one)[0] in threads for one in matches)
        and not any(isinstance(one, MatchBegan | MatchEnded) for one in entry.events)
        and view.entries(entry.number - 1, entry.number - 1)[0].kind == acts.Turn.kind
    )


def calls(channel: Channel, view: View, went_back: bool = False) -> Iterator[Message]:
    why = "The GM has undone or mended a turn, as the channel says. The match now stands so:"
    for thread, pair in under_way(view).values():
        lead = [Line("highlight", why)] * went_back + [_score(view, pair)]
        add_deadline(messages := list(_call(channel, view, pair, lead)), view)
        for message in messages:
            message.thread = thread
            yield message


def _score(view: View, pair: Pair) -> Line:
    return Line("note", " ".join(map("{}: {}.".format, pair, view.under_way[pair])))


def _call(channel: Channel, view: View, pair: Pair, lead: list[Line]) -> Iterator[Message]:
    """Sides that are asked the same share their buttons, since a press says whose it is."""
    asked = {name: question for name in pair if (question := view.question(name))}
    same = len(asked) == 2 and asked[pair[0]] == asked[pair[1]]
    for at, names in enumerate([list(asked)] if same else [[name] for name in asked]):
        question, whose = asked[names[0]], short_id(*(pair if same else names))
        offered = list(question.options)[: _MOST_BUTTONS * (len(question.options) <= _MOST_BUTTONS)]
        buttons = [
            channel.button(one, "choose", view.stamp, whose, short_id(one), colour="primary")
            for one in offered
        ]
        others = [
            channel.button("Keep to my plan", "choose", view.stamp, whose, "plan"),
            channel.button("Give orders", "give_orders", view.stamp),
        ]
        meanings = tuple(both for both in question.options.items() if both[1])
        yield from said(
            *([] if at else lead),
            Line("highlight", f"{listing(names)}, choose{' in secret' * (len(asked) > 1)}."),
            Table(question.what, ("Option", "What it does"), meanings),
            rows=[*in_rows(buttons), others],
        )
