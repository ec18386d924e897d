"""What acts do to the field: entries, corrected sheets, withdrawals and substitutes."""

from typing import Any

from tiltyard.dice import Roller
from tiltyard.engine import Id
from tiltyard.engine.game import Game
from tiltyard.engine.storing import Json, dump_sheet, load_sheet
from tiltyard.errors import Refused
from tiltyard.record import acts
from tiltyard.record.state import State, new_id
from tiltyard.sheets import Form


def enter(state: State, act: acts.Enter, dice: Roller) -> Json:
    tournament, given = state.tournament, state.persistent.ids
    if len(tournament.sheets) + len(act.sheets) > tournament.most_entrants:
        raise Refused(f"the field takes at most {tournament.most_entrants} entrants")
    sheets = [load_sheet(tournament, data) for data in act.sheets]
    act.ids = act.ids or [new_id(sheet.name, given, state.head) for sheet in sheets]
    for entrant, sheet in zip(act.ids, sheets, strict=True):
        if entrant in tournament.sheets:
            raise Refused(f"{sheet.name} is in the tournament already; choose another name")
        given += [entrant] * (entrant not in given)
        tournament.sheets[entrant] = sheet
        state.game.bots += [entrant] * (sheet.name in act.stock)
        state.admitted += ((entrant, slip) for name, slip in act.admitted if name == sheet.name)
        if state.turn:
            check_unique(state)
            state.game.admit(entrant, sheet, dice)
    return _shown(state, dict(zip(act.ids, sheets, strict=True)))


def change_rules(state: State, act: acts.Rules) -> None:
    old = state.tournament
    new = old.rules.load({"house": act.house, "sheets": {}, "edition": old.edition})
    new.sheets = dict(zip(old.sheets, (load_sheet(new, one) for one in act.sheets), strict=True))
    state.game = Game(new, state.game.bots)
    state.admitted = [(state.ids()[name], slip) for name, slip in act.admitted]


def withdraw(state: State, act: acts.Withdraw, dice: Roller) -> None:
    entrant, game = act.entrant, state.game
    if not state.turn:
        del game.tournament.sheets[entrant]
        game.bots = [other for other in game.bots if other != entrant]
        state.admitted = [slip for slip in state.admitted if slip[0] != entrant]
        return
    # A mend may have put them out by now. They have left all the same, whatever is mended next.
    if not act.part_of or entrant in game.tournament.withdrawn:
        game.tournament.check_remains(entrant)
    game.withdraw(entrant, dice)


def correct(state: State, entrant: Id, sheet: Any) -> None:
    if state.turn:
        state.game.correct(entrant, sheet)
    else:
        state.tournament.sheets[entrant] = sheet
    check_unique(state, entrant)


def substitute(state: State, act: acts.Substitute) -> Json:
    game, tournament, old = state.game, state.tournament, act.entrant
    sheet = load_sheet(tournament, act.sheet)
    if state.turn:
        if not act.erases:
            tournament.check_remains(old)
        played = any(old in one.sides and one.loser for one in tournament.fixtures())
        game.substitute(old, act.new, sheet, erase=act.erases or not played)
    else:
        game.bots = [other for other in game.bots if other != old]
        game.change_ids(lambda entrant: act.new if entrant == old else entrant)
        tournament.sheets[act.new] = sheet
    if (left := tournament.sheets.get(old)) and left.name.casefold() == sheet.name.casefold():
        tournament.sheets[old] = left.changed(name=f"{left.name} (replaced in turn {state.turn})")
    check_unique(state, act.new)
    game.bots += [act.new] * act.stock
    state.persistent.ids += [act.new] * (act.new not in state.persistent.ids)
    state.admitted = [slip for slip in state.admitted if slip[0] != old]
    state.admitted += ((act.new, slip) for _, slip in act.admitted)
    if old not in tournament.sheets:
        state.luck.pop(old, None)
    return _shown(state, {act.new: sheet})


def check_unique(state: State, blamed: Id | None = None) -> None:
    """Of two that clash, the later is blamed. One who has left keeps only their name."""
    tournament = state.tournament
    holders: dict[tuple[str, str], str] = {}
    for entrant in sorted(tournament.sheets, key=lambda one: one == blamed):
        sheet = tournament.sheets[entrant]
        for field, value in claims(tournament.form, sheet).items():
            if holder := holders.get((field, value.casefold())):
                if field == "Name":
                    raise Refused(f"{value} is in the tournament already; choose another name")
                if entrant not in tournament.withdrawn:
                    raise Refused(f"{sheet.name}: the {field.lower()} {value} is taken by {holder}")
            if field == "Name" or entrant not in tournament.withdrawn:
                holders[field, value.casefold()] = sheet.name


def claims(form: Form[Any], sheet: Any) -> dict[str, str]:
    """What no other entrant may have too."""
    unique = {one.name for one in form.fields if one.unique}
    lines = form.labelled(sheet) if unique else ()
    return {"Name": sheet.name} | {field: text for field, text in lines if field in unique and text}


def _shown(state: State, sheets: dict[Id, Any]) -> Json:
    """Players' sheets are public, but for their standing orders."""
    shown = [dump_sheet(one.public()) for x, one in sheets.items() if x not in state.game.bots]
    return {"ids": list(sheets), "names": [one.name for one in sheets.values()], "sheets": shown}
