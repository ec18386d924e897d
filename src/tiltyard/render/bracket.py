"""The bracket as a picture: a tree for a knockout, a cross table for a round robin."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from tiltyard.engine import Fixture, Knockout, RoundRobin, Tournament
from tiltyard.engine.schedule import BYE, round_name
from tiltyard.errors import Refused
from tiltyard.render.drawing import Box, Drawing, Font, Stroke, Text, fitted, lacking, width_of

PARCHMENT, CARD, EDGE, GILT = "#f6efdf", "#fffdf7", "#cdbf9f", "#f7e6b0"
INK, FADED, GULES, GOLD = "#2b2218", "#776b57", "#8c1d24", "#b98a1d"
TITLE, HEAD = Font(22, bold=True, serif=True), Font(13, bold=True, serif=True)
NAME, WINNER, SMALL = Font(13), Font(13, bold=True), Font(10)

MARGIN, BANNER, TOP = 28, 76, 128
ROW, GAP, PITCH = 24, 28, 66  # a name's height; between columns; from card to card
MOST_ONE_SIDED = 16  # places; a larger tree grows inward from both edges
MOST_CROSSED = 32  # entrants; a larger round robin shows its standings alone

AnyTournament = Tournament[Any, Any]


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
        if not tournament.schedule.rounds:
            raise Refused("there is no bracket until the draw is made")
        self.tournament, self.schedule, self.title = tournament, tournament.schedule, title
        self.shapes: list[Box | Stroke | Text] = []
        longest = max(width_of(name, WINNER) for name in self.schedule.entrants)
        self.card = round(min(max(longest + 22, 120), 270))

    def draw(self) -> Drawing:
        if isinstance(self.schedule, Knockout):
            width, bottom = self.tree()
        elif isinstance(self.schedule, RoundRobin):
            width, bottom = self.standings(self.schedule)
        else:
            width, bottom = self.rounds()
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

    def tree(self) -> tuple[float, float]:
        places = len(self.schedule.places)
        depth, mirrored = places.bit_length() - 1, places > MOST_ONE_SIDED
        columns = 2 * depth - 1 if mirrored else depth + 1

        def spot(level: int, at: int) -> tuple[float, float]:
            ties = places >> (level + 1)
            if mirrored and ties == 1:
                return MARGIN + level * (self.card + GAP), spot(level - 1, 0)[1]
            right = mirrored and at >= ties // 2
            column, row = (columns - 1 - level, at - ties // 2) if right else (level, at)
            middle = TOP + ((row + 0.5) * 2**level - 0.5) * PITCH + ROW
            return MARGIN + column * (self.card + GAP), middle

        through: list[str | None] = list(self.schedule.places)
        for level in range(depth):
            ties = places >> (level + 1)
            begun = self.schedule.rounds[level] if level < len(self.schedule.rounds) else []
            for x in {spot(level, at)[0] for at in (0, ties - 1)}:
                self.heading(x, TOP - 22, round_name(2 * ties))
            for at in range(ties):
                done = begun[at] if begun else None
                if ties > 1:
                    self.link(spot(level, at), spot(level + 1, at // 2), bool(done and done.winner))
                self.match(*spot(level, at), done.sides if done else through[2 * at :][:2], done)
            through = self.schedule.winners(begun) or [None] * ties
        x, middle = spot(depth - 1, 0)
        if mirrored:
            self.crown(x, middle - 2 * PITCH + ROW, through[0])
        else:
            self.link((x, middle), (x + self.card + GAP, middle), bool(through[0]))
            self.crown(x + self.card + GAP, middle, through[0])
        return columns * (self.card + GAP) - GAP, spot(0, places // 2 - 1)[1] + ROW + 12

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
        wide = 36 + self.card + 48
        for place, (name, wins, *_) in enumerate(rows):
            x, y = MARGIN + place // tall * (wide + GAP), TOP + place % tall * ROW
            first = name == self.tournament.champion
            font, middle = WINNER if first else NAME, y + ROW / 2
            colour = FADED if name in self.tournament.withdrawn else INK
            if y == TOP:
                self.shapes.append(Text(x + wide - 8, TOP - 16, "Wins", HEAD, GULES, "end"))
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
                    self.shapes.append(Text(centre, TOP - 16, str(at + 1), NAME, FADED, "middle"))
        across = 8 + len(crossed) * ROW if crossed else 0
        return ceil(len(rows) / tall) * (wide + GAP) - GAP + across, TOP + tall * ROW

    def rounds(self) -> tuple[float, float]:
        """Any other schedule, such as a gauntlet or a melee: its rounds, flowing down columns."""
        fixtures = self.schedule.fixtures()
        room = max(ceil((3 * len(fixtures)) ** 0.5), 4) * PITCH
        x, y, bottom, last = MARGIN, TOP - 22, TOP, None
        for one in fixtures:
            if y > TOP + room - PITCH:
                x, y, last = x + self.card + GAP, TOP - 22, None
            if one.round != last:
                self.heading(x, y + 10 * (last is not None), one.round)
                y, last = y + 22 + 10 * (last is not None), one.round
            self.match(x, y + ROW, one.sides, one)
            y += PITCH
            bottom = max(bottom, y)
        return x + self.card - MARGIN, bottom - 12
