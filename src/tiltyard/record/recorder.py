"""Watches a game for the record: each match's steps, and how everyone's dice have fallen."""

from collections.abc import Iterable, Iterator

from pydantic_core import to_jsonable_python

from tiltyard.dice import Event, Rolled, Roller
from tiltyard.engine import Pair
from tiltyard.engine.game import Begin, Close, Due, Input, Settle
from tiltyard.engine.match import Match, Step
from tiltyard.engine.storing import Json, dump_sheet
from tiltyard.record.state import Luck, Span, State


class Recorder:
    """Stands in for the game in `run`."""

    def __init__(self, state: State) -> None:
        self.state, self.game = state, state.game
        self.matches: list[Json] = []
        self.sheets: list[list[Json]] = []  # as each of those matches found them
        self._steps: dict[Pair, list[Json]] = {}
        self._places: dict[tuple[str, str | None], int] = {}

    def pending(self) -> Iterator[Due]:
        return self.game.pending()

    def apply(self, given: Input, dice: Roller) -> None:
        start = len(dice.events)
        if isinstance(given, Step):
            match = self.game.matches[given.pair]
            choices = {**match.chosen, **given.choices}
            self.game.apply(given, dice)
            self._note(match, [choices.get(0), choices.get(1)], start, len(dice.events))
            self._count_luck(match, dice.events[start:])
            return
        self.game.apply(given, dice)
        if isinstance(given, Begin) and given.pair in self.game.matches:
            self._note(self.game.matches[given.pair], [None, None], start, len(dice.events))
        elif isinstance(given, Settle):
            self._steps.pop(given.pair)[-1]["events"][1] = len(dice.events)
        elif isinstance(given, Close):
            self._places = {}

    def end_turn(self) -> None:
        state = self.state
        state.turns.append(Span(state.begun or state.head, state.head))
        state.turn, state.begun = state.turn + 1, 0

    def _note(self, match: Match, choices: list[str | None], start: int, end: int) -> None:
        steps = self._steps.get(match.pair) or self._open(match)
        if steps and steps[-1].get("unfinished"):
            start = steps.pop()["events"][0]
        if match.rolling or not match.opened:  # its choices may still be secret
            steps.append({"unfinished": True, "events": [start, end]})
        else:
            position = to_jsonable_python(match.position)
            steps.append({"choices": choices, "position": position, "events": [start, end]})

    def _open(self, match: Match) -> list[Json]:
        if not self._places:
            self._places = {x.sides: at for at, x in enumerate(self.game.tournament.fixtures())}
        place, steps = self._places.get(match.pair, 0), self._steps.setdefault(match.pair, [])
        self.state.played_in.setdefault(place, []).append(self.state.head)
        self.matches.append({"match": place, "sides": list(match.pair), "steps": steps})
        self.sheets.append([dump_sheet(sheet.public()) for sheet in match.contest.sheets])
        return steps

    def _count_luck(self, match: Match, events: Iterable[Event]) -> None:
        ids = dict(zip(match.contest.names, match.pair, strict=True))
        for event in events:
            if not isinstance(event, Rolled) or event.by_hand or event.roll.pool.keep == "coin":
                continue
            number, sides, _ = event.roll.pool
            if number and (entrant := ids.get(event.roll.who)):
                luck = self.state.luck.get(entrant) or self.state.luck.setdefault(entrant, Luck())
                luck.dice += number
                luck.thrown += sum(event.faces)
                luck.expected += number * (sides + 1) / 2
                luck.variance += number * (sides * sides - 1) / 12
