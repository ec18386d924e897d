"""What an act would keep, change and discard, before it is done."""

from dataclasses import asdict, dataclass

from tiltyard.engine import Block, Line
from tiltyard.engine.storing import Json
from tiltyard.host.views.changes import what_changed
from tiltyard.host.views.wording import notes, turns_in_words
from tiltyard.record import acts
from tiltyard.record.entry import Entry
from tiltyard.record.log import Changeset

_PLAY = tuple(act.kind for act in (acts.Turn, acts.Answer, acts.Sit, acts.Rise))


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
            if lines := getattr(self, title) or ["Nothing."] * (not briefly):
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
        ends_of_turns = {span.last for span in after.turns[: before.turn - 1]}
        turns, gone = [one for one in following if one.number in ends_of_turns], act.dropped
        if turns:  # at a game night the turn may be left open
            old = log.state_after(before.turns[turns[-1].turn - 1].last)
            new = changes.state_after(turns[-1].number)
        if again := [one.turn for one in turns[1:]]:
            kept.append(f"The orders and dice of {turns_in_words(again)}, played again.")
        kept += [notes(one)[0] for one in following if one.kind not in _PLAY]
    elif first.facts.get("restored"):
        gone = gone[:1]  # the rest of the mend comes back as it was
    went = (one for one in map(log.entry, gone) if one.kind != "turn")
    discarded = [said for one in went for said in notes(one)[:1]]
    shared = [at for at, span in enumerate(before.turns, 1) if span in after.turns[at - 1 : at]]
    if shared:
        kept.insert(0, f"{turns_in_words(shared).capitalize()}, as played.")
    if lost:
        discarded.insert(0, f"The results of {turns_in_words(lost)}.")
        if not getattr(act, "reopen", False):
            kept.append(f"The orders given for {turns_in_words(lost)}, where they still fit.")
    ends = bool(after.tournament.champion) and not before.tournament.champion
    said = " ".join(notes(first))
    return Preview(changes.head.number, said, kept, what_changed(old, new), discarded, lost, ends)
