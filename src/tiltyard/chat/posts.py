"""What the bot posts unasked: each turn, the GM's rulings, and reminders."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import groupby

from tiltyard.chat import live
from tiltyard.chat.channel import Channel
from tiltyard.chat.messages import Message, add_deadline, add_line, said
from tiltyard.engine import Block, Line
from tiltyard.errors import Refused
from tiltyard.host import GM, Entry, View
from tiltyard.host.access.accounts import Accounts
from tiltyard.host.jobs.news import moves_play, news_since
from tiltyard.host.views import posts
from tiltyard.host.views.asking import Deadline, HowToSend
from tiltyard.record import acts
from tiltyard.render.chat import DISCORD, with_file
from tiltyard.text import listing

EARLIEST_REMINDER = timedelta(days=1)  # before the deadline
PINGS_IN_A_MESSAGE = 50
TEAMS = "One member signs up with all of a team's sheets at once, and gives its orders."

# These wait for the next turn's post.
_UNANNOUNCED = (acts.Tell, acts.Note, acts.Configure, acts.Rolling, acts.Answer)


def queue_news(channel: Channel) -> None:
    """Whoever changed the tournament, and however long ago. Each post is queued once."""
    host = channel.host
    if channel.posted != host.version().number:
        view, threads = host.view(), channel.thread_ids()
        messages = list(_news(channel, view, set(threads)))
        with host.transaction():
            if channel.change({"posted": view.version.number}, posted=channel.posted):
                _queue(channel, messages)
    _remind_in_time(channel)


def queue_opening(channel: Channel) -> None:
    """The latest post, for a channel that has seen none."""
    view = channel.host.view()
    blocks = view.post()
    if not view.ids:  # the heading of a field that is still empty
        blocks = [one for one in blocks if one != Line("subheading", "The field")]
    if not view.turn and view.tournament.form.gathered_by:
        blocks.insert(-1, Line("highlight", TEAMS))
    post = with_buttons(channel, view, _short(blocks, max(view.turn - 1, 0)))
    _queue(channel, [*post, *live.calls(channel, view)])


def _queue(channel: Channel, messages: list[Message]) -> None:
    new = {one.thread[0] for one in messages if one.thread} - channel.thread_ids().keys()
    channel.set_thread_ids(dict.fromkeys(new, ""))
    channel.post(messages)


def _news(channel: Channel, view: View, threads: set[str]) -> Iterator[Message]:
    entries = list(news_since(view, channel.posted, lambda one: not _waits(view, one)))
    threads |= live.under_way(view).keys()
    here: list[Message] = []
    for _, some in groupby(entries, lambda one: moves_play(one) and one.number):
        first, *others = some
        for entry in (first, *others):
            for thread, blocks in live.passages(view, entry, threads):
                yield from (replace(one, thread=thread) for one in _short(blocks, entry.turn))
        if not live.is_all_in_threads(view, first, threads):
            shorter = live.without_passages(first, threads)
            *earlier, final = (_story(view, one) for one in (shorter, *others))
            # A run of rulings is one post. Each story ends on its seal, and the last will do.
            blocks = [*(x for story in earlier for x in story[:-1]), *final]
            if shorter != first or not moves_play(first):  # no account comes before the result
                blocks = list(map(live.in_its_place, blocks))
            here += _short(blocks, first.turn)
    went_back = any(isinstance(one.act, acts.Undo | acts.Mend) for one in entries)
    if here and not went_back:  # or the post has said whose orders are due
        _tell_of_void_orders(channel, view, here)
    yield from with_buttons(channel, view, here) if here else ()
    yield from live.calls(channel, view, went_back) if entries else ()


def _tell_of_void_orders(channel: Channel, view: View, messages: list[Message]) -> None:
    if void := [name for name in channel.host.view(GM).problems if name in view.waiting_on]:
        news = f"New orders are due from {listing(void)}, as theirs no longer hold."
        for text in DISCORD.posts([Line("highlight", news)]):
            add_line(messages, text)


def _waits(view: View, entry: Entry) -> bool:
    """For the next turn's post. After the final there is none, so a note is posted at once."""
    if view.champion and isinstance(entry.act, acts.Tell):
        return entry.number < view.turn_entry(view.turn - 1).number
    return isinstance(entry.act, _UNANNOUNCED)


def _story(view: View, entry: Entry) -> list[Block]:
    """A turn's post leaves out what was posted as it happened, such as entries and rulings."""
    if entry.act.part_of or not (isinstance(entry.act, acts.Draw) or view.ends_a_turn(entry)):
        return view.news(entry)
    since = view.turn_entry(entry.turn - 1).number if entry.turn else 1
    earlier = view.entries(since + 1, entry.number - 1)
    untold = [x for x in earlier if _waits(view, x) and not (x.undone or x.act.part_of)]
    return posts.post(view, [*untold, entry], True, entry.turn == view.turn - 1, False)


def _for_here(blocks: Sequence[Block]) -> list[Block]:
    return [one for one in blocks if not isinstance(one, HowToSend | Deadline)]


def _short(blocks: Sequence[Block], turn: int) -> list[Message]:
    texts, file = with_file(_for_here(blocks))
    messages = [Message(text) for text in texts if text.strip()]
    if file:
        messages[-1].file = (f"turn-{turn}.txt", file.encode(errors="replace"))
    return messages


def with_buttons(channel: Channel, view: View, messages: list[Message]) -> list[Message]:
    """Under the last message, with the deadline."""
    if view.champion:
        messages[-1].rows = [[channel.button("Get the record", "record")]]
        return messages
    if not view.turn:
        sign_up = channel.button("Sign up", "signup", colour="primary")
        messages[-1].rows = [[sign_up, channel.button("Show me a sheet", "example")]]
        return messages
    add_deadline(messages, view)
    buttons = [
        channel.button("Give orders", "give_orders", view.stamp, colour="primary"),
        channel.button("Remind me", "remind_me", "on"),
        channel.button("Resolve (GM)", "resolve_turn", view.stamp, "ask"),
    ]
    wanted = (view.called, view.called and view.deadline, True)
    messages[-1].rows = [[one for one, shown in zip(buttons, wanted, strict=True) if shown]]
    return messages


def reminder(channel: Channel, view: View) -> list[Message]:
    """For everyone to read. It pings only those who asked for that."""
    post = said(*_for_here(view.reminder()))
    if not view.waiting_on:
        raise Refused("nobody owes an order")
    return with_buttons(channel, view, [*post, *_pings(channel, view)])


def _pings(channel: Channel, view: View) -> Iterator[Message]:
    players = Accounts(channel.host).players(view)
    late = [one.account for x in view.waiting_on if (one := players.get(x)) and one.reminders]
    for at in range(0, len(late), PINGS_IN_A_MESSAGE):
        some = late[at : at + PINGS_IN_A_MESSAGE]
        mentions = " ".join(f"<@{account}>" for account in some)
        yield Message(f"{mentions}: your orders for turn {view.turn} are not in yet.", pings=some)


def _remind_in_time(channel: Channel) -> None:
    """Once for each deadline, when a quarter of the time between two is left."""
    host = channel.host
    view = host.view()
    if not view.deadline or not view.clock.timetable:
        return
    notice = min(view.clock.timetable.period / 4, EARLIEST_REMINDER)
    mark = f"{view.stamp} {view.deadline.isoformat()}"
    if mark == channel.reminded or not timedelta(0) < view.deadline - host.now() <= notice:
        return
    pings = list(_pings(channel, view))
    with host.transaction():
        if channel.change({"reminded": mark}, reminded=channel.reminded) and pings:
            channel.post(with_buttons(channel, view, pings))
