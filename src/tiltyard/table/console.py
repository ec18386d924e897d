"""The MUSH's own commands: +check, droll and +sheet."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple, get_args

from tiltyard.api.sheets import rules_of
from tiltyard.dice import Modifiers, Roller, notation, seeded
from tiltyard.engine import Block, Line, Table
from tiltyard.engine.house import read_settings
from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.render import narrate
from tiltyard.sheets import Sheet
from tiltyard.table.entries import Setup
from tiltyard.table.live import Live, LiveMatch
from tiltyard.text import listing, quote, unknown

MAX_COMMAND = 300
HELP = (
    ("+check Lance", "check a skill; also Lance+5, Lance at 16, NAME/Lance"),
    ("droll 6d6", "roll dice"),
    ("+sheet [NAME]", "show a sheet"),
    ("as NAME", 'say who "you" are, in these and in pasted lines'),
)

_OWN_HELP = (
    ("who", "everyone here, with the stock opponents"),
    ("joust A vs B", "a match from pasted rolls; also match, duel, archery and so on"),
    ("duel A vs B with sharp=true", "the same on other terms"),
    ("heal NAME, heal all", "wounds carry from match to match until then"),
    ("standings", "who has won and lost"),
    ("quit", "leave"),
)

_CHECK = re.compile(
    r"(?i)(?P<what>.*?)(?:(?: at | ?= ?| )(?P<value>[0-9]{1,3}))?"
    r"(?P<modifiers>(?: ?[=/]? ?[+-] ?[0-9]{1,3})*)"
)


class Check(NamedTuple):
    """A +check as it was typed."""

    who: str | None
    skill: str
    value: int | None
    modifiers: Modifiers


class Console:
    """Free rolls for a field of sheets. Stock opponents are always at hand."""

    def __init__(self, sheets: Iterable[Sheet], seed: int | None = None) -> None:
        sheets = list(sheets)
        self.rules, self.house = rules_of(sheets)
        self.stock = {sheet.name: sheet for sheet in self.rules.stock_sheets(self.house)}
        self.sheets = {sheet.name: sheet for sheet in sheets}
        self._entrants = list(self.sheets)
        self.sheets |= {name: one for name, one in self.stock.items() if name not in self.sheets}
        self.you: str | None = sheets[0].name if len(sheets) == 1 else None
        event = type(self.house).model_fields.get("event")
        self._matches = ("match", *(get_args(event.annotation) if event else ()))
        self._won: Counter[str] = Counter()
        self._lost: Counter[str] = Counter()
        self._luck = random.Random(None if seed is None else f"console {seed}")

    def new_seed(self) -> int:
        return int(self._luck.random() * 10**9)

    def entrants(self) -> list[Sheet]:
        """The sheets that were brought, as they stand now."""
        return [self.sheets[name] for name in self._entrants]

    def moves_on(self, text: str) -> bool:
        """Whether this is a command that has no meaning inside a match."""
        word = text.strip().partition(" ")[0].lower().removeprefix("+")
        return word in (*self._matches, "heal", "who", "standings", "advance")

    def find(self, name: str) -> str:
        return Names("character", self.sheets).find(name, shortened=True)

    def is_stock(self, name: str) -> bool:
        """The second of a kind, "Notable Knight 2", is one too."""
        sheet = self.sheets[name]
        return any(
            replace(one, name=name) == sheet and name.startswith(one.name)
            for one in self.stock.values()
        )

    def hear(self, text: str) -> list[Block]:
        word, _, rest = text.partition(" ")
        match word.lower():
            case "+check" | "check":
                return self.check(self.read_check(rest))
            case "droll" | "+droll" | "roll" | "+roll":
                return self.droll(rest)
            case "+sheet" | "sheet":
                return self.show(self.sheets[self.whose(rest)])
            case "as":
                return self.become(rest)
            case "heal" if rest.lower() == "all":
                hurt = [name for name, one in self.sheets.items() if one.healed() != one]
                if not hurt:
                    raise Refused("nobody is wounded")
                return [block for name in hurt for block in self.heal(name)]
            case "heal":
                return self.heal(self.whose(rest))
            case "who" | "+who":
                return self.roster()
            case "standings" | "+standings":
                return self.standings()
            case "help" | "+help" | "?":
                return [Table("The console", ("Type", "For"), HELP + _OWN_HELP)]
        pastes: Any = self.rules.hooks.get("pasted_rolls")
        if pastes and pastes.is_roll(text):
            raise Refused("no match is under way; start one with: joust A vs B")
        known = ("+check", "droll", "+sheet", "as", "who", "match", "heal", "standings", "help")
        raise unknown("command", word, (*known, "quit"))

    def match_for(self, text: str) -> Live | None:
        """The match that "match A vs B" or "duel A vs B with sharp=true" calls for."""
        word, _, rest = text.partition(" ")
        if word.lower() not in self._matches:
            return None
        sides, *settings = re.split(r"(?i) with (?=\S+=)", rest, maxsplit=1)
        names = re.split(r"(?i) (?:vs?\.?|versus|against) |, ?", sides)
        names = names if len(names) > 1 else sides.split()
        if len(names) != 2:
            raise Refused(f"name two sides, as in: {word} A vs B")
        terms: dict[str, Any] = {} if word.lower() == "match" else {"event": word}
        if settings:
            terms = read_settings(re.split(r",? (?=\S+=)", settings[0]), terms)
        first, second = (self.sheets[self.find(name.strip('"'))] for name in names)
        return self.begin(first, second, terms)

    def begin(self, first: Sheet, second: Sheet, terms: dict[str, Any]) -> Live:
        bots = [self.is_stock(one.name) for one in (first, second)]
        if first is second:
            second = replace(second, name=f"{second.name} 2")
        pair = (first.name, second.name)
        setup = Setup(tuple(compress(pair, bots)), pair, self.new_seed())
        house = self.house.changed(terms)
        return LiveMatch(replace(first, house=house), replace(second, house=house), setup)

    def take_result(self, live: Live) -> list[Block]:
        """Count a match and carry its wounds on. A stock opponent is a fresh knight each time."""
        assert isinstance(live, LiveMatch)
        winner = live.result().winner
        for side, name in enumerate(live.contest.names):
            if name in self.sheets and not self.is_stock(name):
                self.sheets[name] = live.contest.sheet_after(live.position, side).changed(
                    house=self.house
                )
                (self._won if name == winner else self._lost)[name] += 1
        return []

    def break_off(self, live: Live) -> str:
        """Leave a match unfinished, and say what comes of it."""
        return "The match is called off, and its wounds do not count."

    def standings(self) -> list[Block]:
        if not (played := self._won + self._lost):
            return [Line("note", "No match has been played yet.")]
        ranked = sorted(played, key=lambda name: (-self._won[name], self._lost[name]))
        rows = tuple((name, str(self._won[name]), str(self._lost[name])) for name in ranked)
        return [Table("Standings", ("Name", "Won", "Lost"), rows)]

    def heal(self, name: str) -> list[Block]:
        if (healed := self.sheets[name].healed()) == self.sheets[name]:
            raise Refused(f"{name} is not wounded")
        self.sheets[name] = healed
        return [Line("note", f"{name} is healed.")]

    def become(self, name: str) -> list[Block]:
        self.you = self.find(name)
        return [Line("note", f"You are {self.you}.")]

    def read_check(self, text: str) -> Check:
        found = _CHECK.fullmatch(text) if len(text) <= MAX_COMMAND else None
        if not found or not found["what"]:
            raise Refused(
                "say what to check, like +check Lance, +check Lance+5 or +check Lance at 16"
            )
        name, slash, skill = found["what"].rpartition("/")
        names = [self.find(name)] if slash else []
        if not slash and " " in skill:
            names, skill = Names("character", self.sheets).leading(skill)
        if len(names) > 1:
            raise Refused(f"{quote(text)} could be for {listing(names, 'or')}; say which")
        if not skill.strip():
            raise Refused(f"say which skill to check, like +check {names[0]}/Lance")
        amounts = re.findall("[+-][0-9]+", found["modifiers"].replace(" ", ""))
        modifiers = tuple(("modifier", int(amount)) for amount in amounts)
        value = int(found["value"]) if found["value"] else None
        return Check(names[0] if names else None, skill.strip(), value, modifiers)

    def check(self, check: Check) -> list[Block]:
        roll = self.rules.hook("skill_check", "skill checks")
        who, skill, dice = check.who or self.you, check.skill, Roller(seeded(self.new_seed()))
        if check.value is None and not who:
            ways = f"as NAME first, or +check NAME/{skill}, or +check {skill} at 15"
            raise Refused(f"whose {skill}? Type {ways}")
        roll(
            dice, self.sheets[self.find(who)] if who else None, skill, check.value, check.modifiers
        )
        return [
            replace(one, style="story") for one in narrate(dice.events, {}) if isinstance(one, Line)
        ]

    def droll(self, text: str) -> list[Block]:
        return [Line("story", str(notation.roll(text, self.new_seed())))]

    def whose(self, name: str) -> str:
        if name:
            return self.find(name)
        if not self.you:
            raise Refused("whose sheet? Type +sheet NAME, or as NAME first")
        return self.you

    def show(self, sheet: Sheet) -> list[Block]:
        """Without its standing orders, which may be secret."""
        form = self.rules.form_for(self.house)
        (_, name), *rows = *form.labelled(sheet.public()), *form.derived(sheet)
        half = (len(rows) + 1) // 2 if len(rows) > 14 else 0
        if not half:
            return [Table(name, ("Field", "Value"), tuple(rows))]
        pairs = zip(rows[:half], [*rows[half:], ("", "")], strict=False)
        return [Table(name, ("Field", "Value") * 2, tuple(left + right for left, right in pairs))]

    def roster(self) -> list[Block]:
        rows = tuple(
            (name, "stock opponent" if self.is_stock(name) else one.player)
            for name, one in self.sheets.items()
        )
        return [Table("Who is here", ("Name", "Played by"), rows)]
