"""Which entries call for a post."""

from collections.abc import Callable, Iterator

from tiltyard.host.views.view import View
from tiltyard.record import acts
from tiltyard.record.entry import Entry


def moves_play(entry: Entry) -> bool:
    return entry.kind in ("draw", "turn", "undo", "rise")


def _undoes_a_step(view: View, entry: Entry) -> bool:
    """At a table, where it was never posted."""
    if not isinstance(act := entry.act, acts.Undo) or entry.facts["turns"]:
        return False
    return view.entries(act.back_to, act.back_to)[0].kind == acts.Answer.kind


def news_since(
    view: View, posted: int, wanted: Callable[[Entry], bool] = moves_play
) -> Iterator[Entry]:
    """One entry for each act that stands. A mend is one act, however many turns it plays."""
    told = 0
    for entry in view.entries(posted + 1):
        is_news = view.ends_a_turn(entry) or (wanted(entry) and not _undoes_a_step(view, entry))
        if is_news and not entry.undone:
            if (act := entry.act.part_of or entry.number) != told:
                yield entry
            told = act
