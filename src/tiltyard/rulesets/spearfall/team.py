"""A team as one entrant: its members' sheets, their orders, and who may fight next."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.rulesets.spearfall.fighter import (
    ABLEST,
    COACH,
    LINEUP,
    NOBODY,
    RALLY,
    Fighter,
    Teammate,
)
from tiltyard.text import fold

MAX_MEMBERS = 20


def owned(member: str, label: str) -> str:
    """What a team's sheet calls one member's field or order."""
    return f"{member}'s {label}"


def owner_and_label(text: str) -> tuple[str, str]:
    """The reverse. The owner is "" for what is the whole team's."""
    found = re.fullmatch(r"(.+)['\u2019]s (.+)", text)
    return (found[1], found[2]) if found else ("", text)


def entrants(sheets: Sequence[Fighter]) -> list[Fighter]:
    """Sheets that share a Team become one, in the place of the first."""
    groups: dict[str | int, list[Fighter]] = {}
    for place, sheet in enumerate(sheets):
        groups.setdefault(fold(sheet.team_name) or sheet.team_name or place, []).append(sheet)
    return [_joined(group) if group[0].team_name else group[0] for group in groups.values()]


def _joined(members: Sequence[Fighter]) -> Fighter:
    """All orders go on the team's own sheet, since that is where they are kept secret."""
    name = members[0].team_name
    if len(members) > MAX_MEMBERS:
        raise Refused(f"{name} has {len(members):,} members; the limit is {MAX_MEMBERS}")
    orders: dict[str, str] = {}
    for member in members:
        for order, value in member.orders.items():
            key = order if order == LINEUP else owned(member.name, order)
            if orders.setdefault(key, value) != value:
                raise Refused(f"two sheets of {name} give a different {LINEUP}; keep one")
    return Fighter(
        name=name,
        player=next((one.player for one in members if one.player), ""),
        orders=orders,
        house=members[0].house,
        members=tuple(one.public().changed(team_name="") for one in members),
    )


def members_of(team: Fighter) -> tuple[Fighter, ...]:
    """One who enters alone is a team of one."""
    return team.members or (team,)


def member_named(team: Fighter, typed: str) -> str:
    return Names(f"member of {team.name}", [one.name for one in members_of(team)]).find(typed)


def orders_of(team: Fighter, member: Fighter) -> dict[str, str]:
    """A member's own, but for any that are given to the whole team."""
    own, shared = {}, {}
    for key, value in team.orders.items():
        owner, order = owner_and_label(key)
        if owner == member.name:
            own[order] = value
        elif not owner and order != LINEUP:
            shared[order] = value
    return own | shared


def separated(team: Fighter) -> list[Fighter]:
    """The sheets that make this team when they are read."""
    if not team.members:
        return [team]
    sheets = [
        one.changed(team_name=team.name, orders=orders_of(team, one), house=team.house)
        for one in team.members
    ]
    if LINEUP in team.orders:
        sheets[0] = sheets[0].with_orders(sheets[0].orders | {LINEUP: team.orders[LINEUP]})
    return sheets


def helpers(team: Fighter) -> dict[str, Teammate]:
    """All who ever rally or coach: the members, and those on their Teammate lines."""
    members = members_of(team)
    listed = {mate.name: mate for one in members for mate in one.team}
    return listed | {one.name: Teammate(one.name, one.skills, one.features) for one in members}


def helper_named(team: Fighter, typed: str) -> str:
    return Names("teammate", helpers(team)).find(typed)


def check_orders(team: Fighter) -> None:
    """Refuse orders that name someone whom the team lacks."""
    lineup_of(team)
    for key, value in team.orders.items():
        owner, order = owner_and_label(key)
        if owner and member_named(team, owner) != owner:
            raise Refused(f"write {member_named(team, owner)} in full, in {key}")
        names_one = order in (RALLY, COACH) and value not in (NOBODY, ABLEST)
        if names_one and helper_named(team, value) == owner:
            raise Refused(f"{owner} can't be their own {order}; name a teammate")


def in_the_ring(team: Fighter, place: int, out: Collection[int] = ()) -> Fighter:
    """A member with the rest in their corner. A job that is ordered for an absent one lapses."""
    members, everyone = members_of(team), helpers(team)
    fighter = members[place]
    others = [everyone[x.name] for at, x in enumerate(members) if at != place and at not in out]
    with_sheets = {one.name.casefold() for one in team.members}
    corner = (*others, *(mate for mate in fighter.team if mate.name.casefold() not in with_sheets))
    orders = orders_of(team, fighter)
    for job in (RALLY, COACH):
        if (helper := orders.get(job, NOBODY)) not in (NOBODY, ABLEST):
            helper = helper_named(team, helper)
        is_there = any(helper in (ABLEST, mate.name) for mate in corner)
        orders[job] = helper if is_there else NOBODY
    return fighter.changed(team=corner, orders=orders)


def lineup_of(team: Fighter) -> list[str]:
    """The members whom its orders name, in turn."""
    lineup = team.orders.get(LINEUP, ABLEST)
    if lineup == ABLEST or any(lineup == one.name for one in members_of(team)):
        return [] if lineup == ABLEST else [lineup]
    return [member_named(team, name) for name in lineup.split(", ")]


class Bench(NamedTuple):
    """How one team stands in a tie. Members go by their places on its sheet."""

    wins: int = 0
    fought: tuple[int, ...] = ()  # sorted, with a member once for each of their fights
    out: tuple[int, ...] = ()  # those who were knocked out

    def after(self, place: int, won: bool, knockout: bool) -> "Bench":
        out = {*self.out, place} if knockout and not won else self.out
        return Bench(self.wins + won, tuple(sorted((*self.fought, place))), tuple(sorted(out)))

    def may_fight(self, size: int) -> list[int]:
        able = [place for place in range(size) if place not in self.out] or range(size)
        fewest = min(map(self.fought.count, able))
        return [place for place in able if self.fought.count(place) == fewest]
