"""Which entries call for a post."""

from collections.abc import Callable, Iterator

from tiltyard.host.views.view import View
from tiltyard.record.entry import Entry


def moves_play(entry: Entry) -> bool:
    return entry.kind in ("draw", "turn", "undo")


def news_since(
    view: View, posted: int, wanted: Callable[[Entry], bool] = moves_play
) -> Iterator[Entry]:
    """One entry for each act that stands. A mend is one act, however many turns it plays."""
    told = 0
    for entry in view.entries(posted + 1):
        if wanted(entry) and not entry.undone:
            if (act := entry.act.part_of or entry.number) != told:
                yield entry
            told = act
