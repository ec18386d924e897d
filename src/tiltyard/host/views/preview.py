"""What an act would keep, change and discard, before it is done."""

from dataclasses import asdict, dataclass
from functools import reduce

from tiltyard.engine import Block, Line
from tiltyard.engine.storing import Json
from tiltyard.host.views.changes import around_a_mend, what_changed
from tiltyard.host.views.wording import notes, turns_in_words
from tiltyard.record import acts
from tiltyard.record.entry import Entry
from tiltyard.record.log import Changeset
from tiltyard.text import plural

_PLAY = tuple(act.kind for act in (acts.Draw, acts.Turn, acts.Answer, acts.Sit, acts.Rise))


@dataclass(frozen=True)
class Preview:
    head: int  # the last entry when it was made
    act: str
    kept: list[str]
    changed: list[str]
    discarded: list[str]
    discarded_turns: list[int]
    ends: bool  # the tournament, and so reveals the seed

    @property
    def needs_asking(self) -> bool:
        return bool(self.discarded_turns) or self.ends

    def blocks(self, briefly: bool = False) -> list[Block]:
        """`briefly` leaves out the headings that have nothing under them."""
        blocks: list[Block] = [Line("story", self.act)]
        for title in ("kept", "changed", "discarded"):
            none = "No winner and no sheet." if title == "changed" else "Nothing."
            if lines := getattr(self, title) or [none] * (not briefly):
                blocks.append(Line("subheading", title.capitalize()))
                blocks += [Line("story", line) for line in lines]
        ending = "This ends the tournament, and reveals the seed and the standing orders for good."
        return blocks + [Line("highlight", ending)] * self.ends

    def to_json(self) -> Json:
        return asdict(self)


def preview_of(changes: Changeset) -> Preview:
    log, after = changes.log, changes.state
    before = log.state_after(changes.head.number)
    first, *following = map(Entry.of, changes.rows())
    lost = list(range(max(after.turn, 1), before.turn))
    gone = first.facts.get("undone", [])
    old, new, kept = before, after, []
    if isinstance(act := first.act, acts.Mend):
        (old, new), gone = around_a_mend(changes.state_after, first.number, after.head), act.dropped
        if again := range(act.turn + 1, min(before.turn, after.turn)):
            kept.append(f"The orders and dice of {turns_in_words(again)}, played again.")
        kept += [notes(one)[0] for one in following if one.kind not in _PLAY]
    elif first.facts.get("restored"):
        gone = gone[:1]  # the rest of the mend comes back as it was
    went = (one for one in map(log.entry, gone) if one.kind not in ("turn", "rolling"))
    discarded = [said for one in went for said in notes(one)[:1]]
    if before.rolling and not after.rolling:
        discarded += notes(log.entry(before.rolling.entry))
    shared = [at for at, span in enumerate(before.turns, 1) if span in after.turns[at - 1 : at]]
    if shared:
        kept.insert(0, f"{turns_in_words(shared).capitalize()}, as played.")
    if whole := act.lost if isinstance(act, acts.Mend) else lost:
        discarded.insert(0, f"The results of {turns_in_words(whole)}.")
        if not getattr(act, "reopen", False):
            kept.append(f"The orders given for {turns_in_words(whole)}, where they still fit.")
    if isinstance(act, acts.Mend) and act.unanswered:
        discarded.append(f"{plural(act.unanswered, 'answer')} at the table.")
        lost = lost or [after.turn]
    ends = bool(after.tournament.champion) and not before.tournament.champion
    said = reduce(lambda text, more: f"{text.rstrip('.')}. {more}", notes(first) or [""])
    return Preview(changes.head.number, said, kept, what_changed(old, new), discarded, lost, ends)
