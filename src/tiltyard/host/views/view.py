"""What a viewer sees, and the posts that can be made of it."""

from tiltyard.engine import Block, Table
from tiltyard.errors import Refused
from tiltyard.host.views import posts
from tiltyard.host.views.visible import Visible
from tiltyard.record import acts
from tiltyard.record.entry import Entry


class View(Visible):
    @property
    def luck(self) -> Table:
        return posts.luck_table(self.dice_thrown)

    def rolls(self, turn: int | None = None) -> Table:
        """A turn's rolls by number, as `correct_roll` takes them; by default the last turn's."""
        return posts.rolls_table(self.turn_entries(max(self.turn - 1, 0) if turn is None else turn))

    def post(self, turn: int | None = None, dice: bool = True) -> list[Block]:
        """A turn's post; that of turn 0 is the opening post.

        By default it is the last turn's, with all of any mend that played that turn.
        """
        state, last = self._state, max(self.turn - 1, 0)
        told = last if turn is None else turn
        if not 0 <= told <= last:
            raise Refused(f"turn {told} has not been played")
        ends = [0, state.drawn, *(span.last for span in state.turns)]
        first, act = ends[told] + 1, state.part_of.get(ends[told + 1])
        if turn is None and act and act not in state.trail:
            first = act
        entries = self.entries(first, None if told == last else ends[told + 1])
        return posts.post(self, entries, dice, latest=told == last, in_full=False)

    def news(self, entry: Entry, dice: bool = True) -> list[Block]:
        """What to post after an act: all that it undid or led to, and what is next."""
        if (entry.kind == "draw" or self.ends_a_turn(entry)) and not entry.act.part_of:
            return self.post(entry.turn, dice)
        entries = self._whole_act(entry.act.part_of or entry.number)
        if isinstance(entry.act, acts.Undo):
            gone = {*entry.facts["undone"], entry.number}
            entries = [x for x in self.entries(entry.act.back_to, entry.number) if x.number in gone]
        moved = any(one.kind in ("undo", "mend", "turn", "rise") for one in entries)
        moved |= entry.kind == acts.Enter.kind and bool(entry.turn)  # other orders may be due
        return posts.post(self, entries, dice, latest=moved, in_full=False)

    def story(self, dice: bool = True) -> list[Block]:
        """Everything, with undone turns told and marked."""
        return posts.post(self, self.entries(), dice, latest=True, in_full=True)

    def status(self) -> list[Block]:
        return list(posts.status(self))

    def reminder(self) -> list[Block]:
        return posts.reminder(self)
