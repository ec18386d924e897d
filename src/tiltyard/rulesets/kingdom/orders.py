"""A knight's order for a day, and reading it as players write it."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tiltyard.engine import Order
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Lance
from tiltyard.rulesets.kingdom.plan import (
    PLAN_FIELDS,
    STANCES,
    WHEN_AHEAD,
    WHEN_BEHIND,
    read_stance,
    read_stances,
)
from tiltyard.text import closest, look_up, quote, tidy, whole_number

REST_DAY = "Rest Day"
MAX_ORDER = 3000

Deed = Literal["train", "court", "share time", "attend services"]

_DEEDS: dict[Deed, str] = {
    "train": r"(?:undergo (?:a )?)?train(?:ing)?(?: regime)?",
    "court": r"(?:court(?:ing)?|woo)(?: (?:a |the )?(?:fair )?maiden)?",
    "share time": r"(?:shar(?:e|ing)|spend)(?: time)?(?: with.*)?|mingle|crowd",
    "attend services": r"(?:attend(?:ing)? (?:the )?)?services?(?: of .*)?|attend|pray",
}
_VERBS = "buy|purchase|sell|wear|put on|leave off|take off|lances|lance order"
_STARTS = rf"{_VERBS}|undergo|train|court|woo|shar|spend|mingle|attend|service|pray|when |if |bout"
_CLAUSE_END = re.compile(
    rf"(?i)[;\n]|\. |(?:,|\band\b|\bthen\b|\balso\b) ?(?=(?:I )?(?:{_STARTS}))"
)
_WHEN = re.compile(r"(?i)(.*?)\b(?:when|if) (ahead|behind|leading|losing|winning)\b[:, ]*(.*)")


class Action(NamedTuple):
    deed: Deed
    target: str | None = None  # the stat or the maiden

    def __str__(self) -> str:
        return f"{self.deed} {self.target}" if self.target else self.deed


class Trade(NamedTuple):
    verb: Literal["buy", "sell"]
    ware: Ware


@dataclass(frozen=True)
class DayOrder(Order):
    action: Action | None = None
    trades: tuple[Trade, ...] = ()
    lances: tuple[Lance, ...] = ()  # to be used first, in this order
    wear: tuple[tuple[str, bool], ...] = ()  # magical items, each on or off

    def __str__(self) -> str:
        clauses = [
            str(self.action or ""),
            *(f"{verb} {ware}" for verb, ware in self.trades),
            f"lances: {', '.join(map(str, self.lances))}" if self.lances else "",
            *(f"{'wear' if on else 'leave off'} {name}" for name, on in self.wear),
            super().__str__(),
        ]
        return "; ".join(filter(None, clauses))


def find_action(text: str) -> Action | None:
    for deed, pattern in _DEEDS.items():
        if found := re.fullmatch(rf"(?i)(?:{pattern})\b[ :(-]*(.*?)[).! ]*", text):
            target = re.sub(r"(?i)^(?:my|in|for|\+ ?1) | ?\+ ?1$", "", found[1])
            if deed == "train" and target:
                return Action(deed, look_up("stat to train", target, JOUSTING_STATS))
            if target and deed != "court":
                raise Refused(f"can't read {quote(target)} after {deed}; put a semicolon before it")
            return Action(deed, target or None)
    return None


def read_action(text: str) -> Action:
    if action := find_action(text):
        return action
    raise Refused(
        f"no action called {quote(text)}; write train Eye, court, share time or attend services"
    )


def read_order(house: House, text: str) -> DayOrder:
    """Such as "Eagle, Lion; Boar when behind", or "train Eye; sell Chainmail; buy 2 Teak"."""
    if len(text) > MAX_ORDER:
        raise Refused(f"that order is too long; the limit is {MAX_ORDER:,} characters")
    plan: dict[str, str] = {}
    actions: list[Action] = []
    trades: list[Trade] = []
    lances: list[Lance] = []
    wear: dict[str, bool] = {}
    bouts: dict[int, str] = {}
    for clause in _CLAUSE_END.split(text):
        clause = re.sub(r"(?i)^I(?: will|'ll)? |^rest day:? ", "", tidy(clause).strip(" ,.!"))
        clause = re.sub(r"(?i),? ?\b(?:and|then|please)$", "", clause)
        found = re.fullmatch(rf"(?i)({_VERBS})\b:? ?(.*)", clause)
        verb, rest = (found[1].lower(), found[2]) if found else ("", "")
        entries = gear.split_list(house, rest) or [rest]
        if verb in ("buy", "purchase", "sell"):
            for listed in (gear.read_ware(house, entry) for entry in entries):
                trades += [Trade("sell" if verb == "sell" else "buy", listed.ware)] * listed.number
        elif verb.startswith("lance"):
            listing = gear.read_lances(house, rest)
            lances += [one.ware.lance for one in listing for _ in range(one.number)]
        elif verb:
            for entry in entries:
                wear[gear.read_item(house, "artifact", entry).ware.name] = verb in (
                    "wear",
                    "put on",
                )
        elif bout := re.fullmatch(r"(?i)bout ?([0-9]+)[:. -]*(.*)", clause):
            bouts[whole_number(bout[1], 1, house.bouts)] = read_stance(house, bout[2])
        elif action := find_action(clause):
            actions.append(action)
        elif clause:
            for name, stances in _read_plan(house, clause):
                if name == STANCES and name in plan:
                    plan[name] = read_stances(house, f"{plan[name]}, {stances}")
                elif plan.setdefault(name, stances) != stances:
                    raise Refused(f"{name} is given twice; keep one")
    if bouts:
        if STANCES in plan or len(bouts) < max(bouts):
            raise Refused("number every bout from 1, or list the stances without numbers")
        plan[STANCES] = ", ".join(stance for _, stance in sorted(bouts.items()))
    plan = {name: plan[name] for name in PLAN_FIELDS if name in plan}
    if len(set(actions)) > 1:
        raise Refused(f"a day has room for one action: {actions[0]} or {actions[-1]}, not both")
    action = actions[0] if actions else None
    return DayOrder(plan, action, tuple(trades), tuple(lances), tuple(wear.items()))


def _read_plan(house: House, clause: str) -> list[tuple[str, str]]:
    found = _WHEN.fullmatch(clause)
    if not found:
        first = clause.split()[0]
        if verb := closest(first, ["buy", "sell", "train", "court", "share", "attend"], 0.65):
            raise Refused(f"can't read {quote(clause)}; did you mean {verb}?")
        return [(STANCES, read_stances(house, re.sub(r"(?i)^stances?\b:?", "", clause)))]
    before, when, after = found.groups()
    name = WHEN_BEHIND if when.lower() in ("behind", "losing") else WHEN_AHEAD
    if not before.strip():
        return [(name, read_stance(house, after))]
    # In "Eagle, Eagle, Lion when behind" only the last stance waits on the score.
    earlier, _, last = before.strip(" ,").rpartition(",")
    others = [one for more in (earlier, after) if more.strip() for one in _read_plan(house, more)]
    return [*others, (name, read_stance(house, last))]
