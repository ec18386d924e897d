"""Fitting pasted roll lines to the rolls that a Pendragon match wants."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from tiltyard.dice import Roll, total
from tiltyard.engine import Line
from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.rulesets.pendragon.knight import ALIASES, BIRD
from tiltyard.rulesets.pendragon.roll_lines import YOU, RollLine, is_banner, read_roll_line
from tiltyard.table.entries import Interval
from tiltyard.table.live import Live
from tiltyard.table.pastes import PastedRolls
from tiltyard.text import fold, listing, without_brackets

_ALONE = ("Horsemanship", "DEX", BIRD)  # called for by an earlier roll, of one side at a time
_BIRDS_HUNTING = re.compile("(bird|hawk|falcon|merlin|kestrel|peregrine|eagle)s?hunting$")


def same_skill(typed: str, skill: str) -> bool:
    spellings = (skill, *ALIASES.get(skill, ()), *["Hunting"] * (skill == BIRD))
    return bool({fold(typed), fold(without_brackets(typed))} & set(map(fold, spellings)))


class MushRolls(PastedRolls):
    """Takes lines in the order they came. Whatever is not used at once is reported."""

    help = (("a paste", "the MUSH's roll lines; drop puts aside one that is waiting"),)
    same_skill = staticmethod(same_skill)

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.by_hand = set(live.setup.by_hand)
        self.names = Names("entrant", live.names)
        self.unread: deque[RollLine] = deque()  # behind a choice, or behind a doubt
        self.kept: list[RollLine] = []  # came before they were wanted
        self.doubt: RollLine | None = None  # is for the wanted roll, but does not fit it
        self._third_persons: set[str] = set()  # so none of them is "You"
        self._stands_in: dict[str, set[str]] = {}  # for whom each roller has made checks
        self._pass = self._present_pass()

    @staticmethod
    def is_roll(line: str) -> bool:
        return is_banner(line) or bool(read_roll_line(line))

    def paste(self, lines: Sequence[str], you: str | None) -> Iterator[Line | None]:
        heard = False
        for line in lines:
            try:
                roll = read_roll_line(line)
            except Refused as refusal:
                # Later lines could be taken for the lost one.
                raise Refused(f"{refusal}; the lines after it were not read") from None
            if roll:
                heard = True
                self.unread.append(roll)
                yield from self.work(you)
        if heard and self.unread:
            rest = f", and {more} more" if (more := len(self.unread) - 1) else ""
            yield Line("note", f"Kept until this is settled: {self.unread[0]}{rest}")
        elif not heard and len(lines) > 1:
            yield Line("note", "There is no roll in those lines.")

    def waiting(self) -> list[str]:
        return list(map(str, (*self.kept, *self.unread)))

    def overtaken(self) -> None:
        if self.doubt:
            self.drop()

    def work(self, you: str | None) -> Iterator[Line | None]:
        live = self.live
        while True:
            yield from self._sweep()
            wanted = live.wanted
            if isinstance(wanted, Roll) and (line := self._line_for(wanted, you)):
                if misfit := _misfit(line, wanted):
                    if line is not self.doubt:
                        yield Line("highlight", misfit)
                    self.doubt = line
                    return
                self.kept.remove(line)
                self.doubt = None
                live.enter(" ".join(map(str, line.faces)))
                yield None
            elif self.unread and isinstance(wanted, Interval):
                if not self._is_for(wanted, self.unread[0], you):
                    yield Line(
                        "note",
                        f"Not used, as it is not for the next match: {self.unread.popleft()}",
                    )
                    continue
                live.enter("")
                yield None
            elif self.unread and (
                isinstance(wanted, Roll) or self.by_hand.isdisjoint(self._sides())
            ):
                yield from self._read(self.unread.popleft(), you)
            else:
                return

    def drop(self) -> RollLine | None:
        if self.unread and not self.doubt:
            return self.unread.pop()
        line = self.doubt or (self.kept[-1] if self.kept else None)
        if line:
            self.kept.remove(line)
        self.doubt = None
        return line

    def clear(self, why: str) -> Iterator[Line]:
        for line in (*self.kept, *self.unread):
            yield Line("note", f"Not used, as {why}: {line}")
        self.kept, self.doubt, self._pass = [], None, self._present_pass()
        self.unread.clear()

    def _sides(self) -> tuple[str, ...]:
        return self.live.contest.names if self.live.in_match else ()

    def _present_pass(self) -> int | None:
        return self.live.position.passes if self.live.in_match else None

    def _sweep(self) -> Iterator[Line]:
        """No line outlasts its pass, but a check that opens the next."""
        if (wanted := self.live.wanted) is None:
            yield from self.clear("play is over")
        before, self._pass = self._pass, self._present_pass()
        if before == self._pass:
            return
        for line in self.kept[:]:
            if not (isinstance(wanted, Roll) and same_skill(self._subject(line)[1], wanted.what)):
                self.kept.remove(line)
                yield Line("note", f"Not used, as it was not called for: {line}")

    def _is_for(self, interval: Interval, line: RollLine, you: str | None) -> bool:
        whom = self._subject(line)[0] or self._rollers(line, you)
        return not interval.pair or (not whom and _is_you(line)) or bool({*whom} & {*interval.pair})

    def _read(self, line: RollLine, you: str | None) -> Iterator[Line]:
        others, skill = self._subject(line)
        self._stands_in.setdefault(fold(line.roller), set()).update(others)
        if not _is_you(line):
            self._third_persons.update(self._rollers(line, you))
        owners, wanted = self._owners(line, you), self.live.wanted
        if not owners and not same_skill(skill, "Avoidance"):  # which anyone may roll
            sides = listing(self._sides(), "or")
            yield Line("highlight", f"Not used, as it is not by {sides}: {line}")
        elif owners and self.by_hand.isdisjoint(owners):
            cause = f"the program rolls for {listing(owners)}"
            yield Line("highlight", f"Not used, as {cause}: {line}")
        else:
            self.kept.append(line)
            if not (isinstance(wanted, Roll) and self._line_for(wanted, you)):
                unclear = len(owners) > 1 and line.skill
                ask = "; if it is wanted now, type the die, or say who you are with: as NAME"
                yield Line("note", f"Kept until it is wanted: {line}{ask if unclear else ''}")

    def _subject(self, line: RollLine) -> tuple[list[str], str]:
        """For whom a check is made, if it says, and the skill."""
        if not line.for_another:
            return [], line.skill
        whom, skill = self.names.leading(line.skill)
        if _BIRDS_HUNTING.search(fold(skill)):
            return whom, BIRD
        return whom, "Avoidance" if fold(skill).endswith("avoidance") else skill

    def _rollers(self, line: RollLine, you: str | None) -> list[str]:
        if _is_you(line):
            return [you] if you else []
        players = {one: self.live.sheet(one).player for one in self.live.names}
        called = Names("player", players.values()).beginning(line.roller)
        return self.names.beginning(line.roller) or [x for x in players if players[x] in called]

    def _owners(self, line: RollLine, you: str | None) -> list[str]:
        """The sides whose roll this may be."""
        others, skill = self._subject(line)
        whom = {*(others or self._rollers(line, you))}
        if not line.skill:
            whom |= self._stands_in.get(fold(line.roller), set())
        sides = [name for name in self._sides() if name in whom]
        if line.for_another and skill == BIRD and not others:
            return sides or [*self._sides()]
        if others or you or not _is_you(line):
            return sides
        strangers = [name for name in self._sides() if name not in self._third_persons]
        sides = strangers or [*self._sides()]
        return [name for name in sides if self._has(name, skill, line.value)] or sides

    def _has(self, name: str, skill: str, value: int) -> bool:
        numbers = getattr(self.live.sheet(name), "numbers", {})
        return any(same_skill(skill, one) and numbers[one] == value for one in numbers)

    def _line_for(self, wanted: Roll, you: str | None) -> RollLine | None:
        for line in self.kept:
            skill, owners = self._subject(line)[1], self._owners(line, you)
            if wanted.style != "under":
                if not skill and wanted.who in owners:
                    return line
            elif same_skill(skill, wanted.what) and (not wanted.who or wanted.who in owners):
                # While both sides have yet to make this check, it could be either's.
                both_to_roll = wanted.who == self._sides()[0] and wanted.what not in _ALONE
                if len(owners) < 2 or not both_to_roll:
                    return line
        return None


def _is_you(line: RollLine) -> bool:
    return fold(line.roller) == fold(YOU)


def _misfit(line: RollLine, wanted: Roll) -> str | None:
    if line.pool != wanted.pool:
        return (
            f"{line} does not fit: the {wanted.what} is {wanted.pool}. "
            "Type drop to wait for another roll, or type the total."
        )
    if line.skill and (gap := line.value - total(wanted.modifiers)):
        return (
            f"{line} does not fit: the match has {wanted.what} at {total(wanted.modifiers)}. "
            f"Type {line.faces[0]} to use the die at that, {gap:+} if {line.value} is right, "
            "or drop to wait for another roll."
        )
    return None
