"""A knight's order for a day, and reading it as players write it."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from tiltyard.engine import Order
from tiltyard.engine.orders import check_order_length
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Lance
from tiltyard.rulesets.kingdom.plan import (
    BEST,
    PLAN_FIELDS,
    STANCES,
    WHEN_AHEAD,
    WHEN_BEHIND,
    read_stance,
    read_stances,
)
from tiltyard.sheets import Field
from tiltyard.text import closest, listing, look_up, quote, tidy, whole_number

REST_DAY = "Rest Day"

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

# Turns of speech, each with its plain form.
_IDIOMS = (
    (r"\b(when|if) (?:I['\u2019]?m|I am|I fall|I get|I pull) ", r"\1 "),
    (r"\bI(?:['\u2019]?ll| will| want to|['\u2019]?d like to| would like to) ", "I "),
    (r"\b(?:go|going) with |\b(?:my|all the way|throughout|every bout|each bout)\b", ""),
    (r",? but (?=[^;,]{0,60}\b(?:if|when)\b)", "; "),
    (
        r"\b(ahead|behind|leading|losing|winning)\b([^;,]{0,60})[;,]? (?:otherwise|else)\b,?",
        r"\1\2;",
    ),
    (r"\b(?:use|ride with) ([^;,.\n]{1,80}) first\b", r"lances: \1"),
    (r" first(?=,? then\b)", ""),
    (r"\b(?:round|pass) ?(?=[0-9])", "bout "),
    (r"(?:^|(?<=\s))(?<!bout )([0-9])[.)] (?=[^\W\d])", r"; bout \1: "),
    (r"\b(?:share|spend) time with (?=lady\b)", "court "),
)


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
    check_order_length(text)
    plan: dict[str, str] = {}
    actions: list[Action] = []
    trades: list[Trade] = []
    lances: list[Lance] = []
    wear: dict[str, bool] = {}
    bouts: dict[int, str] = {}
    for clause in _CLAUSE_END.split(_plainly(house, text)):
        clause = re.sub(r"(?i)^I |^rest day:? ", "", tidy(clause).strip(" ,.!"))
        clause = re.sub(r"(?i),? ?\b(?:and|then|please)$", "", clause)
        found = re.fullmatch(rf"(?i)({_VERBS})\b:? ?(.*)", clause)
        verb, rest = (found[1].lower(), found[2]) if found else ("", "")
        entries = gear.split_list(house, rest) or [rest]
        if verb in ("buy", "purchase", "sell"):
            for listed in (gear.read_ware(house, entry) for entry in entries):
                trades += [Trade("sell" if verb == "sell" else "buy", listed.ware)] * listed.number
        elif verb.startswith("lance"):
            rack = gear.read_lances(house, rest)
            lances += [one.ware.lance for one in rack for _ in range(one.number)]
        elif verb:
            for entry in entries:
                wear[gear.read_item(house, "artifact", entry).ware.name] = verb in (
                    "wear",
                    "put on",
                )
        elif bout := re.fullmatch(r"(?i)bout ?([0-9]+)[:. -]*(.*)", clause):
            stance = read_stance(house, bout[2])
            if bouts.setdefault(whole_number(bout[1], 1, house.bouts), stance) != stance:
                raise Refused(f"bout {bout[1]} is given twice; keep one")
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


def _plainly(house: House, text: str) -> str:
    for idiom, plain in _IDIOMS:
        text = re.sub(idiom, plain, text, flags=re.IGNORECASE)
    stance = "|".join(map(re.escape, house.stances))
    # Brackets that name a stance are part of the plan, and no remark.
    text = re.sub(rf"(?i)\((?:then )?((?:{stance})\b[^()]*|(?:if|when) [^()]*)\)", r"; \1;", text)
    times = rf"(?i)(?:^|(?<=[,;:\n])|(?<=then)) ?({stance}) ?[x\u00d7] ?([1-9])\b"
    return re.sub(times, lambda found: " " + ", ".join([found[1]] * int(found[2])), text)


def _read_plan(house: House, clause: str) -> list[tuple[str, str]]:
    found = _WHEN.fullmatch(clause)
    if not found:
        first = clause.split()[0]
        if verb := closest(first, ["buy", "sell", "train", "court", "share", "attend"], 0.65):
            raise Refused(f"can't read {quote(clause)}; did you mean {verb}?")
        words = re.sub(r"(?i)^stances?\b:?", "", clause)
        if not any(
            closest(word, [*house.stances, BEST]) for word in re.findall(r"\w+", words)[:20]
        ):
            raise Refused(
                f"can't read {quote(clause)}; give stances ({listing(house.stances, 'or')}) "
                "or, on a rest day, an action such as train Eye"
            )
        return [(STANCES, read_stances(house, words))]
    before, when, after = found.groups()
    name = WHEN_BEHIND if when.lower() in ("behind", "losing") else WHEN_AHEAD
    if not before.strip():
        return [(name, read_stance(house, after))]
    # In "Eagle, Eagle, Lion when behind" only the last stance waits on the score.
    earlier, _, last = before.strip(" ,").rpartition(",")
    others = [one for more in (earlier, after) if more.strip() for one in _read_plan(house, more)]
    return [*others, (name, read_stance(house, last))]


def standing_orders(house: House) -> tuple[Field, ...]:
    """The sheet's fields for them."""
    stances = {name: gear.effects(traits) for name, traits in house.stances.items()}
    stances[BEST] = "the best mix"
    by_bout, ahead, behind = PLAN_FIELDS
    return (
        Field(by_bout, partial(read_stances, house), ("Stance",), options=stances),
        Field(ahead, partial(read_stance, house), ("If Ahead",), options=stances),
        Field(behind, partial(read_stance, house), ("If Behind",), options=stances),
        Field(REST_DAY, lambda text: str(read_action(text)), ("Rest Days",)),
    )
