"""A tilt at the quintain: two riders, three marks and one sandbag."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tiltyard.dice import Dice, Event, Pool, Roll
from tiltyard.engine import (
    Choices,
    Contest,
    HouseRules,
    Phrase,
    Question,
    RuleSet,
    Verdict,
    judges_coin,
    switch,
)
from tiltyard.sheets import Draft, Form, Sheet, choice, number

MARKS = {"shield": (1, 6), "helm": (2, 8), "ring": (3, 10)}  # its worth, and the number to beat
AIMS = {mark: f"beat {hard} to score {worth}" for mark, (worth, hard) in MARKS.items()}


class House(HouseRules):
    rules = "quintain"

    courses: int = switch(3, "Courses in a tilt.", 1, 9)
    training: int = switch(5, "What a rider's Eye and Seat may add up to.", 0, 10)


@dataclass(frozen=True, kw_only=True)
class Rider(Sheet):
    eye: int = 0
    seat: int = 0


class RiderForm(Form[Rider]):
    noun = "Rider"
    fields = (number("Eye", 0, 5, required=True), number("Seat", 0, 5, required=True))
    orders = (choice("Aim", AIMS),)

    def build(self, draft: Draft, **common: Any) -> Rider:
        eye, seat = draft.values.get("Eye", 0), draft.values.get("Seat", 0)
        if eye + seat > self.house.training:
            cause = f"Eye and Seat add up to {eye + seat}, over {self.house.training}"
            draft.over_limit("Seat", cause, "lower one")
        return Rider(eye=eye, seat=seat, **common)

    def entries(self, sheet: Rider) -> list[tuple[str, int]]:
        return [("Eye", sheet.eye), ("Seat", sheet.seat)]


@dataclass(frozen=True)
class Rode(Event):
    rider: str
    mark: str
    outcome: str

    @property
    def phrase(self) -> str:
        return f"Rode.{self.outcome}"


class State(NamedTuple):
    ridden: int = 0
    points: tuple[int, int] = (0, 0)


class Tilt(Contest[Rider, House, State]):
    title = "Tilt"

    def start(self) -> State:
        return State()

    def ask(self, state: State, side: int) -> Question:
        return Question(f"Mark for course {state.ridden + 1}", AIMS)

    def standing(self, state: State, side: int) -> str | None:
        return self.sheets[side].orders.get("Aim")

    def step(self, state: State, choices: Choices, dice: Dice) -> State | Verdict:
        ahead = None
        if choices[0] == choices[1]:
            races = (
                Roll(one.name, "race", Pool(1, 6), (("Seat", one.seat),)) for one in self.sheets
            )
            ahead = dice.higher(*races)
        first, second = (
            state.points[side] + self.ride(dice, self.sheets[side], str(mark), ahead == 1 - side)
            for side, mark in enumerate(choices)
        )
        after = State(state.ridden + 1, (first, second))
        if after.ridden < self.house.courses:
            return after
        if first == second:
            return judges_coin(dice, after)
        return Verdict(int(second > first), "points", after)

    def ride(self, dice: Dice, rider: Rider, mark: str, behind: bool) -> int:
        if behind:
            dice.tell(Rode(rider.name, mark, "sandbag"))
            return 0
        worth, hard = MARKS[mark]
        hit = dice.beats(
            Roll(rider.name, "lance", Pool(2, 6), (("Eye", rider.eye),), ((mark, hard),))
        )
        dice.tell(Rode(rider.name, mark, "hit" if hit else "miss"))
        return worth if hit else 0

    def score(self, state: State, side: int, count: int) -> str:
        return str(state.points[side])


RULES = RuleSet(
    title="The Tilt at the Quintain",
    house_rules=House,
    sheet=Rider,
    form=RiderForm,
    contest=Tilt,
    examples="Name,Eye,Seat,Aim\nAlys,4,1,\nDot,2,3,helm\nBran,1,4,\nCole,3,2,ring",
    wording={
        "Rode.hit": Phrase("story", "{rider} takes the {mark}!", "Crack! {rider} hits the {mark}."),
        "Rode.miss": Phrase("story", "{rider} rides at the {mark}, and spears the air."),
        "Rode.sandbag": Phrase("story", "{rider} is late to the {mark}, and meets the sandbag."),
        "MatchEnded.points": Phrase("highlight", "{winner} outscores {loser}."),
    },
)
