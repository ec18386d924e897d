"""A knight's sheet: its fields, their ranges, and skills by any name."""

import re
import string
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tiltyard.errors import Refused
from tiltyard.rulesets.pendragon import sheet_words as words
from tiltyard.rulesets.pendragon.house import House, read_event
from tiltyard.rulesets.pendragon.knight import (
    ALIASES,
    BIRD,
    DEFAULT_ORDERS,
    EVENTS,
    GLORY,
    MERCY,
    PULL_BLOWS,
    Knight,
    unready,
)
from tiltyard.sheets import Draft, Field, Form, number, yes_or_no
from tiltyard.sheets.words import is_sentence
from tiltyard.text import closest, fold, quote, whole_number, without_brackets

SKILL_RANGE = (-100, 100)
MAX_DR = 50
MAX_TEAM = 80
_WOUNDS = number("Wounds", 0, 9999)
_BLOWS = ("lessen the wounds dealt on foot", "strike with full force")
_BEST = "whichever is likelier to win, as things stand"

_EVENT_SKILLS = (
    *("Lance", "Sword", "Horsemanship", "Tourney", "Bow", "Falconry", "Hunting", BIRD),
    *("Singing", "Play", "Orate", "Compose"),
)
# None of these is a misspelling.
_SPELLINGS = {fold(name): name for name in (*_EVENT_SKILLS, *words.SKILLS, *words.TRAITS)}
_SKILL_NAME = re.compile(r"(?=.{2,40}$)[^\W\d_]+(?:[ '\u2019-][^\W\d_]+){0,2}(?: ?\([^()]+\))?")


def _number(name: str, low: int, high: int, *aliases: str) -> Field:
    return number(name, low, high, *ALIASES.get(name, ()), *aliases)


class KnightForm(Form[Knight]):
    default_orders = DEFAULT_ORDERS
    headings = words.HEADINGS
    of_no_use = words.OF_NO_USE
    bookkeeping = words.BOOKKEEPING
    asides = words.ASIDES
    rewordings = words.REWORDINGS
    minor = words.MINOR
    arms = ("Lance", "Horsemanship")
    epithets = words.EPITHETS
    their_own = words.THEIR_OWN
    gear_headings, gear_fields = words.GEAR, ("Armour", "Shield", "Weapon")
    gear_columns = ("weaponskill", "weaponvalue", "weaponscore")
    house: House

    fields = (
        Field("Team", lambda text: _read_team(text)),
        _number("SIZ", 1, 100),
        _number("DEX", 0, 100),
        _number("STR", 0, 100),
        _number("CON", 1, 100),
        _number("APP", 0, 100),
        Field("DR", lambda text: _read_dr(text), (*ALIASES["DR"], *words.DAMAGE), is_number=True),
        _number("Armour", 0, 100, *words.ARMOUR),
        _number("Shield", 0, 100, "Shield Points", "Shield Protection"),
        _number("Supernatural", 0, 100, *words.SUPERNATURAL),
        replace(_WOUNDS, read=lambda text: _read_wounds(text)),
        _number(GLORY, -999_999, 999_999),
        Field(EVENTS, lambda text: _read_events(text), ("Enters", "Entering")),
        Field("Weapon", lambda text: _read_weapon(text), words.WEAPON),
        # Play may have a line for each instrument.
        *(replace(_number(name, *SKILL_RANGE), repeats=name == "Play") for name in _EVENT_SKILLS),
    )
    orders = (
        yes_or_no(MERCY, "let a downed opponent stand", "press a downed opponent", best=_BEST),
        yes_or_no(PULL_BLOWS, *_BLOWS, "Pull", best=_BEST),
    )

    def other(self, name: str, value: str) -> Field | None:
        bare = fold(without_brackets(name))
        if listed := self.find(bare):
            return listed
        if not _SKILL_NAME.fullmatch(name) or self.passes_over(name):
            return None
        if re.search(rf"{self.bookkeeping}| (?:is|was|of)$", without_brackets(name)):
            return None
        amount = without_brackets(value)
        if re.fullmatch(r"\W*[0-9]+\W*", amount) or (bare in _SPELLINGS and amount[:1].isdigit()):
            return number(_proper(re.sub(r" ?\([0-9]+\)", "", name)), *SKILL_RANGE)
        return None

    def known(self, label: str) -> Field | None:
        is_skill = fold(without_brackets(label)) in _SPELLINGS and not self.is_minor(label)
        return super().known(label) or (self.other(label, "0") if is_skill else None)

    def spot(self, text: str, section: str) -> tuple[list[tuple[str, str]], str]:
        return words.spot(text)

    def marks_title(self, text: str, following: str) -> bool:
        return bool(re.match(words.STYLED, text))

    def name_in(self, sentence: str) -> str | None:
        found = re.search(words.STYLED, sentence)
        is_another = found and re.search(words.BEFORE_ANOTHER, sentence[: found.start()][-40:])
        return found[0] if found and not is_another else None

    def complete(self, draft: Draft) -> None:
        """Armour and Shield have defaults, which must not hide a number that was not understood."""
        for name, word in (("Armour", words.SUITS), ("Shield", "shield")):
            between = rf"[^\w.,;|]{{1,4}}(?:(?!(?:{words.OF_NO_USE}) )[a-z]+ )?"
            named = draft.mentions(rf"(?i)\b(?:{word})\b{between}[0-9]{{1,2}}\b")
            if named and not re.search(f"(?i){word}", " ".join(draft.lines)):
                draft.unread[name] = min(named.values())
        _check_pieces(draft)

    def build(self, draft: Draft, **common: Any) -> Knight:
        values = {name: max(one) if name == "Play" else one for name, one in draft.values.items()}
        common |= {"wounds": values.pop("Wounds", 0), "glory": values.pop(GLORY, 0)}
        common |= {"team": values.get("Team", ""), "events": values.get(EVENTS, ())}
        weapon = values.get("Weapon", "Sword")
        numbers = {name: value for name, value in values.items() if isinstance(value, int)}
        weapon = next((name for name in numbers if fold(name) == fold(weapon)), weapon)
        knight = Knight(**common, numbers=numbers, weapon=weapon)
        for name in numbers:
            if numbers[name] < 0:
                draft.warn(name, f"{name} is below zero; drop the dash if it is no minus")
            if name != weapon:
                self._check_spelling(draft, name)
        if "Name" not in draft.lines:
            fix = "if these lines belong to the sheet above, drop the one that it has twice"
            draft.error(draft.line, f'the sheet has no Name; add "Name: ...", or {fix}')
        if not draft.errors:
            # Sheets read with no event named may yet be meant for any.
            report = draft.warn if self.house.events == ("joust",) else draft.error
            for cause in unready(knight, self.house, self.house.events):
                report(draft.line, cause)
        return knight

    def _check_spelling(self, draft: Draft, name: str) -> None:
        if self.find(name) or fold(without_brackets(name)) in _SPELLINGS:
            return
        near = closest(without_brackets(name), self._spellings, 0.65 if len(name) < 5 else 0.75)
        if re.search("(?i)armou?r|mail", name) and "Armour" not in draft.lines:
            draft.error(name, f'{name} is unclear; write "Armour: ..." and "Shield: ..."')
        elif meant := near and self._spellings[near].name:
            cause = f"{name} looks like a misspelling of {meant}"
            if meant in draft.lines:
                draft.warn(name, f"{cause}; it is kept as a skill of its own")
            else:
                draft.over_limit(name, cause, f'write "{meant}: ..."')

    def derived(self, sheet: Knight) -> list[tuple[str, str]]:
        if not sheet.has_hit_points:
            return []
        rows = [("Hit points", f"{sheet.hit_points - sheet.wounds} of {sheet.hit_points}")]
        if "STR" in sheet.numbers and "DR" not in sheet.numbers:
            rows.insert(0, ("DR", str(sheet.damage_dice(self.house))))
        return rows

    def entries(self, sheet: Knight) -> Iterable[tuple[str, object]]:
        rest = {"Team": sheet.team, "Wounds": sheet.wounds, "Weapon": sheet.weapon}
        rest |= {GLORY: sheet.glory, EVENTS: ", ".join(sheet.events)}
        given = sheet.numbers | {name: value for name, value in rest.items() if value}
        listed = {one.name: given[one.name] for one in self.fields if one.name in given}
        return (listed | given).items()


def _check_pieces(draft: Draft) -> None:
    """Where a helm or an aketon has points of its own, Armour must be the sum of the pieces."""

    def points(pieces: str) -> dict[str, int]:
        return draft.mentions(rf"(?i)\b(?!armou?r)(?:{pieces})\b[^\w.,;|]{{1,4}}[0-9]{{1,2}}\b")

    if (extras := points(words.UNDER_ARMOUR)) and draft.readable("Armour"):
        total = sum(int(re.sub(r"\D", "", one)) for one in extras | points(words.SUITS))
        if draft.values.get("Armour") != total:
            draft.error(min(extras.values()), 'the armour is in pieces; write "Armour: ..." alone')


def _proper(name: str) -> str:
    return _SPELLINGS.get(fold(name)) or (string.capwords(name) if name.islower() else name)


def _read_dr(text: str) -> int:
    return whole_number(re.sub(r"(?i) ?d6$", "", without_brackets(text).rstrip(".,;")), 1, MAX_DR)


def _read_wounds(text: str) -> int:
    """Each wound may be listed by itself, as on the printed sheet."""
    each = re.split(r"(?<=[0-9]) ?(?:,? and |[,+&](?![0-9]{3})) ?(?=[0-9])", without_brackets(text))
    return int(_WOUNDS.read(str(sum(map(_WOUNDS.read, each)))))


def _read_events(text: str) -> tuple[str, ...]:
    names = re.split(r"(?i)[,;/&]|\b(?:and|the)\b", text.rstrip("."))
    return tuple(dict.fromkeys(read_event(name.strip()) for name in names if name.strip()))


def _read_team(text: str) -> str:
    if len(text) > MAX_TEAM or is_sentence(text):
        raise Refused(f"{quote(text)} is too long for a name; the limit is {MAX_TEAM} characters")
    return "" if fold(text) in ("none", "na") else text


def _read_weapon(text: str) -> str:
    name = without_brackets(text).rstrip(".,;")
    if not _SKILL_NAME.fullmatch(name):
        raise Refused(f"{quote(text)} is not a skill's name; write one such as Sword or Axe")
    return _proper(name)
