"""The bracket as a picture: a tree for a knockout, a cross table for a round robin.

The events of a programme stand one below another.
"""

from collections.abc import Sequence
from math import ceil

from tiltyard.engine import Fixture, Knockout, RoundRobin
from tiltyard.engine.game import AnyTournament
from tiltyard.engine.schedule import BYE, Rounds, round_name
from tiltyard.errors import Refused
from tiltyard.render.drawing import Box, Drawing, Font, Stroke, Text, fitted, lacking, width_of

PARCHMENT, CARD, EDGE, GILT = "#f6efdf", "#fffdf7", "#cdbf9f", "#f7e6b0"
INK, FADED, GULES, GOLD = "#2b2218", "#776b57", "#8c1d24", "#b98a1d"
EVENT = Font(18, bold=True, serif=True)
TITLE, HEAD = Font(22, bold=True, serif=True), Font(13, bold=True, serif=True)
NAME, WINNER, SMALL = Font(13), Font(13, bold=True), Font(10)

MARGIN, BANNER, HEADROOM = 28, 76, 52
ROW, GAP, PITCH = 24, 28, 66  # a name's height; between columns; from card to card
MOST_ONE_SIDED = 16  # places; a larger tree grows inward from both edges
MOST_CROSSED = 32  # entrants; a larger round robin shows its standings alone


def bracket_svg(tournament: AnyTournament, title: str) -> str:
    return _Artist(tournament, title).draw().svg()


def bracket_png(tournament: AnyTournament, title: str) -> bytes:
    if others := stand_ins(tournament):
        tournament = tournament.model_copy()
        tournament.change_ids(lambda name: others.get(name, name))
    return _Artist(tournament, title).draw().png()


def stand_ins(tournament: AnyTournament) -> dict[str, str]:
    """For each name that the PNG's font can't spell, the username or else a number."""

    def unreadable(words: str) -> bool:
        missing = lacking(words, NAME) | lacking(words, WINNER)
        return any(map(str.isalnum, missing)) or not {*words} - missing - {" "}

    others: dict[str, str] = {}
    for number, (name, sheet) in enumerate(tournament.sheets.items(), 1):
        if unreadable(name):
            other = f"({sheet.player})"
            taken = other in tournament.sheets or other in others.values()
            others[name] = f"(entrant {number})" if taken or unreadable(sheet.player) else other
    return others


class _Artist:
    def __init__(self, tournament: AnyTournament, title: str) -> None:
        self.tournament, self.events, self.title = tournament, tournament.schedules(), title
        if not self.events:
            raise Refused("there is no bracket until the draw is made")
        self.shapes: list[Box | Stroke | Text] = []
        names = (name for _, schedule in self.events for name in schedule.entrants)
        longest = max(width_of(name, WINNER) for name in names)
        self.card = round(min(max(longest + 22, 120), 270))
        self.top = 0.0  # of the event that is being drawn

    def draw(self) -> Drawing:
        width, bottom = 0.0, float(BANNER)
        for event, schedule in self.events:
            if event:
                bottom += 36
                self.shapes.append(Text(MARGIN, bottom, event, EVENT, INK))
            self.top = bottom + HEADROOM
            if isinstance(schedule, Knockout):
                wide, bottom = self.tree(schedule)
            elif isinstance(schedule, RoundRobin):
                wide, bottom = self.standings(schedule)
            else:
                wide, bottom = self.rounds(schedule)
            width = max(width, wide, width_of(event, EVENT))
        champion = self.tournament.champion
        stage = f"Champion: {champion}" if champion else self.tournament.stage()
        width = max(width, min(max(width_of(self.title, TITLE), width_of(stage, NAME)), 720))
        self.shapes += [
            Box(0, 0, width + 2 * MARGIN, BANNER, GULES),
            Box(0, BANNER, width + 2 * MARGIN, 3, GOLD),
            Text(MARGIN, 28, fitted(self.title, TITLE, width), TITLE, CARD),
            Text(MARGIN, 56, fitted(stage, NAME, width), NAME, GILT),
        ]
        return Drawing(self.title, width + 2 * MARGIN, bottom + MARGIN, PARCHMENT, self.shapes)

    def heading(self, x: float, y: float, words: str) -> None:
        words = fitted(words, HEAD, self.card + GAP - 4)
        self.shapes.append(Text(x + self.card / 2, y, words, HEAD, GULES, "middle"))

    def match(
        self, x: float, middle: float, sides: Sequence[str | None], done: Fixture | None
    ) -> None:
        winner = done.winner if done else None
        self.shapes.append(Box(x, middle - ROW, self.card, 2 * ROW, CARD, EDGE))
        for top, name in zip((middle - ROW, middle), sides, strict=True):
            won = name is not None and name == winner
            if won and done and done.sides[1]:
                self.shapes += [Box(x, top, self.card, ROW, GILT, EDGE), Box(x, top, 3, ROW, GOLD)]
            if name or done:
                font = WINNER if won and all(sides) else NAME
                colour = FADED if winner and not won else INK
                words = fitted(name or BYE, font, self.card - 16)
                self.shapes.append(Text(x + 10, top + ROW / 2, words, font, colour))
        self.shapes.append(Stroke([(x, middle), (x + self.card, middle)], EDGE))
        if done and winner and done.sides[1]:
            how = fitted(done.how, SMALL, self.card)
            self.shapes.append(Text(x + self.card, middle + ROW + 8, how, SMALL, FADED, "end"))

    def tree(self, schedule: Knockout) -> tuple[float, float]:
        places = len(schedule.places)
        depth, mirrored = places.bit_length() - 1, places > MOST_ONE_SIDED
        columns = 2 * depth - 1 if mirrored else depth + 1

        def spot(level: int, at: int) -> tuple[float, float]:
            ties = places >> (level + 1)
            if mirrored and ties == 1:
                return MARGIN + level * (self.card + GAP), spot(level - 1, 0)[1]
            right = mirrored and at >= ties // 2
            column, row = (columns - 1 - level, at - ties // 2) if right else (level, at)
            middle = self.top + ((row + 0.5) * 2**level - 0.5) * PITCH + ROW
            return MARGIN + column * (self.card + GAP), middle

        through: list[str | None] = list(schedule.places)
        rounds = schedule.rounds + schedule.put_off
        for level in range(depth):
            ties = places >> (level + 1)
            begun = rounds[level] if level < len(rounds) else []
            for x in {spot(level, at)[0] for at in (0, ties - 1)}:
                self.heading(x, self.top - 22, round_name(2 * ties))
            for at in range(ties):
                known = begun and (begun[at].winner or level < len(schedule.rounds))
                done = begun[at] if known else None
                if ties > 1:
                    self.link(spot(level, at), spot(level + 1, at // 2), bool(done and done.winner))
                self.match(*spot(level, at), done.sides if done else through[2 * at :][:2], done)
            through = schedule.winners(begun) or [None] * ties
        x, middle = spot(depth - 1, 0)
        if mirrored:
            self.crown(x, middle - 2 * PITCH + ROW, through[0])
        else:
            self.link((x, middle), (x + self.card + GAP, middle), bool(through[0]))
            self.crown(x + self.card + GAP, middle, through[0])
        bottom = spot(0, places // 2 - 1)[1] + ROW + 12
        if third := schedule.third:  # below the final
            self.heading(x, middle + PITCH - 6, third.round)
            self.match(x, middle + PITCH + ROW + 8, third.sides, third)
            bottom = max(bottom, middle + PITCH + 2 * ROW + 20)
        return columns * (self.card + GAP) - GAP, bottom

    def link(self, start: tuple[float, float], end: tuple[float, float], won: bool) -> None:
        leftward = end[0] < start[0]
        out, into = start[0] + self.card * (not leftward), end[0] + self.card * leftward
        bend = (out + into) / 2
        points = [(out, start[1]), (bend, start[1]), (bend, end[1]), (into, end[1])]
        self.shapes.append(Stroke(points, GOLD if won else EDGE, 1.5))

    def crown(self, x: float, middle: float, winner: str | None) -> None:
        self.heading(x, middle - ROW - 8, "Winner")
        self.shapes.append(Box(x, middle - 18, self.card, 36, GULES if winner else CARD, GOLD))
        words = fitted(winner or "", WINNER, self.card - 12)
        self.shapes.append(Text(x + self.card / 2, middle, words, WINNER, CARD, "middle"))

    def standings(self, schedule: RoundRobin) -> tuple[float, float]:
        rows = schedule.standings()
        crossed = [row[0] for row in rows] if len(rows) <= MOST_CROSSED else []
        tall = len(rows) if crossed else ceil(len(rows) / ceil(len(rows) / 64 + 1))
        beat = {*schedule.results()} if crossed else set()
        over = self.tournament.champion or schedule is not self.tournament.schedule
        winner = schedule.leader(self.tournament.withdrawn) if over else None
        wide = 36 + self.card + 48
        for place, (name, wins, *_) in enumerate(rows):
            x, y = MARGIN + place // tall * (wide + GAP), self.top + place % tall * ROW
            first = name == winner
            font, middle = WINNER if first else NAME, y + ROW / 2
            colour = FADED if name in self.tournament.withdrawn else INK
            if y == self.top:
                self.shapes.append(Text(x + wide - 8, self.top - 16, "Wins", HEAD, GULES, "end"))
            self.shapes += [
                Box(x, y, wide, ROW, GILT if first else CARD, EDGE),
                Text(x + 30, middle, str(place + 1), NAME, FADED, "end"),
                Text(x + 40, middle, fitted(name, font, self.card), font, colour),
                Text(x + wide - 8, middle, str(wins), WINNER, INK, "end"),
            ]
            for at, rival in enumerate(crossed):
                left = x + wide + 8 + at * ROW
                mark = "W" if (name, rival) in beat else "L" if (rival, name) in beat else ""
                fill = EDGE if rival == name else GILT if mark == "W" else CARD
                self.shapes.append(Box(left, y, ROW, ROW, fill, EDGE))
                colour, centre = INK if mark == "W" else FADED, left + ROW / 2
                self.shapes += [Text(centre, middle, mark, SMALL, colour, "middle")] * bool(mark)
                if not place:
                    self.shapes.append(
                        Text(centre, self.top - 16, str(at + 1), NAME, FADED, "middle")
                    )
        across = 8 + len(crossed) * ROW if crossed else 0
        return ceil(len(rows) / tall) * (wide + GAP) - GAP + across, self.top + tall * ROW

    def rounds(self, schedule: Rounds) -> tuple[float, float]:
        """Any other schedule, such as a gauntlet or a melee: its rounds, flowing down columns."""
        fixtures = schedule.fixtures()
        room = max(ceil((3 * len(fixtures)) ** 0.5), 4) * PITCH
        x, y, bottom, last = MARGIN, self.top - 22, self.top, None
        for one in fixtures:
            if y > self.top + room - PITCH:
                x, y, last = x + self.card + GAP, self.top - 22, None
            if one.round != last:
                self.heading(x, y + 10 * (last is not None), one.round)
                y, last = y + 22 + 10 * (last is not None), one.round
            self.match(x, y + ROW, one.sides, one)
            y += PITCH
            bottom = max(bottom, y)
        return x + self.card - MARGIN, bottom - 12
