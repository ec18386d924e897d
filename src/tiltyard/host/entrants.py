"""Making up the field: sheets, stock opponents, substitutes and pairings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, cycle, islice
from typing import Any

from tiltyard.api.sheets import Validation, validate_text
from tiltyard.engine import HouseRules, Id
from tiltyard.engine.pairing import seeded
from tiltyard.engine.schedule import BYE
from tiltyard.engine.storing import dump_sheet
from tiltyard.errors import Refused
from tiltyard.host.corrections.sheets import differences, under_rules
from tiltyard.host.orders.open_turn import OpenTurn
from tiltyard.record import acts
from tiltyard.record.state import State, new_id
from tiltyard.text import look_up


def checked(state: State, sheets: str | Validation, lenient: bool) -> Validation:
    house = state.tournament.house
    if isinstance(sheets, str):
        sheets = validate_text(sheets, house_rules=house, lenient=lenient)
    if sheets.house != house:
        raise Refused("those sheets were read under other rules than this tournament's")
    for sheet in sheets.sheets():
        try:
            OpenTurn(state).check_best(sheet.orders)
        except Refused as error:
            raise Refused(f"{sheet.name}: {error}") from None
    return sheets


def entering(state: State, sheets: str | Validation, lenient: bool) -> acts.Enter:
    found = checked(state, sheets, lenient)
    return acts.Enter(sheets=[*map(dump_sheet, found.sheets())], admitted=found.admitted)


def stock_sheets(state: State, which: int | Sequence[str]) -> list[Any]:
    """Each with a name of its own, and without what another has taken, such as a homeland."""
    tournament = state.tournament
    stock = {sheet.name: sheet for sheet in tournament.rules.stock_sheets(tournament.house)}
    if not stock:
        raise Refused("these rules have no stock opponents")
    if isinstance(which, int):
        if not 1 <= which <= tournament.most_entrants:
            raise Refused(f"add 1 to {tournament.most_entrants} stock opponents, not {which:,}")
        which = list(islice(cycle(stock), which))
    taken, sheets = {name.casefold() for name in state.ids()}, []
    unique = {one.name for one in tournament.form.fields if one.unique}
    for base in (look_up("stock opponent", name, stock) for name in which):
        names = (f"{base} {copy}" if copy > 1 else base for copy in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        lines = [one for one in tournament.form.labelled(stock[base]) if one[1]]
        without = [one for one in lines if one[0] not in unique]
        freed = differences(tournament.form, stock[base], lines, without) if unique else {}
        sheets.append(replace(stock[base], name=name, **freed))
    return sheets


def substituting(
    state: State, entrant: Id, sheet: str | Validation, lenient: bool, reason: str
) -> acts.Substitute:
    if isinstance(sheet, str) and ":" not in sheet and "\n" not in sheet.strip():
        stand_in, stock, admitted = stock_sheets(state, [sheet.strip()])[0], True, []
    else:
        found = checked(state, sheet, lenient)
        if len(found.reports) > 1:
            raise Refused(f"a substitute is one sheet, and that is {len(found.reports)}")
        stand_in, stock, admitted = found.sheets()[0], False, found.admitted
    return acts.Substitute(
        entrant=entrant,
        new=new_id(stand_in.name, state.persistent.ids, state.head + 1),
        sheet=dump_sheet(stand_in),
        stock=stock,
        admitted=admitted,
        reason=reason,
    )


def under_new_rules(state: State, house: HouseRules) -> acts.Rules:
    old = state.tournament
    if state.turn or house.rules != state.rules:
        raise Refused("house rules change only before the draw, and within the same game")
    act, form = acts.Rules(house=house.model_dump(mode="json")), old.rules.form_for(house)
    entered = list(old.sheets.values())
    if list(form.entrants(entered)) != entered:
        raise Refused(
            "those rules join the entrants into teams; withdraw them, and enter them again"
        )
    for entrant, sheet in old.sheets.items():
        sheet, slips = under_rules(old.form, form, sheet)
        act.sheets.append(dump_sheet(sheet))
        act.admitted += [(sheet.name, slip) for slip in slips if entrant not in state.game.bots]
    return act


def seeded_draw(state: State, ranking: Sequence[str]) -> acts.Draw:
    """Best first. With no names, by each one's mean exact chance on the public sheets."""
    tournament = state.tournament
    if tournament.house.field != "knockout":
        raise Refused("only a knockout is seeded")
    if ranking:
        ranked = list(map(state.find, ranking))
    else:
        from tiltyard.api.odds import field_odds

        ids, public = list(tournament.sheets), [one.public() for one in tournament.sheets.values()]
        ranked = [ids[at] for at in field_odds(public).ranking()]
    if sorted(ranked) != sorted(tournament.sheets):
        raise Refused("the seeding must name every entrant once")
    return acts.Draw(pairings=seeded(ranked), seeded="list" if ranking else "odds")


def places(state: State, pairings: Sequence[str | None]) -> list[Id | None]:
    byes = (None, BYE, "-") if BYE not in state.ids() else (None, "-")
    return [None if not one or one.lower() in byes else state.find(one) for one in pairings]
