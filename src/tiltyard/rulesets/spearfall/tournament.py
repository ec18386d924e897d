"""What teams add to a tournament: their names, and orders that name their members."""

import re

from tiltyard.engine import Id, Order, Tournament
from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.fighter import ABLEST, LINEUP, Fighter
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.orders import BETWEEN_NAMES
from tiltyard.rulesets.spearfall.team import (
    lineup_of,
    member_named,
    members_of,
    owned,
    owner_and_label,
)
from tiltyard.text import fold

_LEAD_IN = re.compile(
    r"(?i)(?:(?:our |my |first |next )*(?:line[- ]?up|fighters?|fighting order)(?: is| are| ?[:=])?"
    r"|(?:(?:we|i)(?:'ll| will)? )?(?:send(?: in| out)?|name|pick|choose|field)) (?=\S)"
)
_FIGHTS = re.compile(
    r"(?i)(?: (?:will |to )?(?:fights?|go(?:es)?))?(?: (?:first|second|third|next|last))?$"
)
_TITLES = {"the", "of", "a", "s", "sir", "ser", "dame", "lord", "lady", "old", "young"}


class Tourney(Tournament[Fighter, House]):
    def team_of(self, entrant: Id) -> str:
        sheet = self.sheets[entrant]
        return sheet.name if sheet.members else sheet.team_name

    def amend(self, house: House) -> None:
        if house.teams != self.house.teams:
            raise Refused("teams can't change once the field is drawn")
        super().amend(house)

    def parse_order(self, text: str) -> Order:
        """A team may also say who fights, and give one member an order: "Maud's Stance: Wild"."""
        if not self.house.teams:
            return super().parse_order(text)
        plan, lineup, rest = {}, list[str](), []
        for clause in filter(None, map(str.strip, re.split(r"[;\n]|(?<=\w{3})[.!](?: |$)", text))):
            label, colon, value = clause.partition(":")
            owner, order = owner_and_label(label)
            if colon and owner and (field := self.form.find(order)) in self.form.orders and field:
                plan[owned(owner, field.name)] = field.read(value.strip())
            else:
                names, left = self._fighters_in(clause)
                lineup += names
                rest += [left] * bool(left)
        if lineup:
            plan[LINEUP] = ", ".join(lineup)
        others = super().parse_order(words := "; ".join(rest) if plan else text)
        self._check_members_are_used(words, others)
        if plan.keys() & others.plan.keys():
            raise Refused(f"{LINEUP} is given twice; keep one")
        return Order(plan | others.plan, slips=others.slips)

    def _check_members_are_used(self, words: str, order: Order) -> None:
        """A member's name is never small talk: it may say who fights, or whose order this is."""
        said, used = ({*re.findall(r"\w+", one.lower())} for one in (words, str(order)))
        for member in (one for team in self.sheets.values() for one in team.members):
            parts = {*re.findall(r"\w+", member.name.lower())} - _TITLES
            if parts & said and not parts & used:
                raise Refused(
                    f'can\'t place {member.name}; write "{LINEUP}: {member.name}" to send them in, '
                    f'or such as "{member.name}\'s Stance: Wild" for an order of their own'
                )

    def _fighters_in(self, clause: str) -> tuple[list[str], str]:
        """The members whom a clause opens by naming, and the rest of it."""
        lead_in = _LEAD_IN.match(clause)
        parts = BETWEEN_NAMES.split(clause[lead_in.end() :] if lead_in else clause)
        members = [one.name for team in self.sheets.values() for one in members_of(team)]
        known = {fold(word) for name in members for word in (name, *name.split())}
        known -= {fold(word) for one in self.form.orders for word in (one.name, *one.options)}
        names, joined = list[str](), ""
        while parts and fold(name := _FIGHTS.sub("", parts[0], count=1)) in known:
            if parts[0].lower().endswith((" second", " third", " last")) and not names:
                raise Refused(f'name the fighters in their order, as in "{LINEUP}: Maud, Tam"')
            names.append(name)
            joined = "".join(parts[1:2])
            del parts[:2]
        if not names or (
            parts and not lead_in and joined.strip() != ","
        ):  # as in "Oda and Tam rally"
            return [], clause
        return names, "".join(parts)

    def check_order(self, entrant: Id, order: Order) -> Order:
        team, plan = self.sheets[entrant], {}
        for key, value in order.plan.items():
            owner, name = owner_and_label(key)
            plan[owned(member_named(team, owner), name) if owner else key] = value
        if plan.get(LINEUP, ABLEST) != ABLEST:
            plan[LINEUP] = ", ".join(lineup_of(team.with_orders(plan)))
        return super().check_order(entrant, Order(plan, slips=order.slips))
