"""Which entries call for a post."""

from collections.abc import Callable, Iterator

from tiltyard.host.views.view import View
from tiltyard.record import acts
from tiltyard.record.entry import Entry


def moves_play(entry: Entry) -> bool:
    return entry.kind in ("draw", "turn", "undo", "rise")


def _undoes_a_step(entry: Entry) -> bool:
    """At a game night, where it was never posted."""
    return isinstance(entry.act, acts.Undo) and entry.act.at_night and not entry.facts["turns"]


def news_since(
    view: View, posted: int, wanted: Callable[[Entry], bool] = moves_play
) -> Iterator[Entry]:
    """One entry for each act that stands. A mend is one act, however many turns it plays."""
    told = 0
    for entry in view.entries(posted + 1):
        is_news = view.ends_a_turn(entry) or (wanted(entry) and not _undoes_a_step(entry))
        if is_news and not entry.undone:
            if (act := entry.act.part_of or entry.number) != told:
                yield entry
            told = act
