"""Undo and corrections."""

from flask import request

from tiltyard.engine import Line
from tiltyard.host import GM, Host, View
from tiltyard.host.corrections.sheets import correctable
from tiltyard.host.views.posts import tell
from tiltyard.web.forms.correction import typed_changes
from tiltyard.web.forms.reading import ticked, typed
from tiltyard.web.pages.gm.frame import action, gm_page, pages, typed_number
from tiltyard.web.site.tournament import host_of

LATEST_ENTRIES = 5


@pages.get("/mend")
def mend(t: int) -> str:
    view = host_of(t).view(GM)
    turn = request.args.get("turn", view.turn - 1, int)
    rolls = view.rolls(turn) if "turn" in request.args else None
    teams = list(filter(None, dict.fromkeys(map(view.tournament.team_of, view.ids))))
    facts = {"turn": turn, "rolls": rolls, "lately": _lately(view), "teams": teams}
    sheet = view.tournament.sheets.get(request.values.get("correct", ""))
    boxes = correctable(view.tournament.form, sheet) if sheet else []
    return gm_page("mend", t, view, sheet=sheet, boxes=boxes, **facts)


def _lately(view: View) -> list[str]:
    """The opening line of each of the record's last entries, latest first."""
    entries = view.entries(max(view.version.number - LATEST_ENTRIES + 1, 1))
    told = (tell(view, [entry], dice=False) for entry in reversed(entries))
    return [blocks[0].text for blocks in told if blocks and isinstance(blocks[0], Line)]


@action(mend, asks=True)
def undo(host: Host) -> str:
    host.undo(typed_number("turns", 1), ticked("reopen"), typed("reason"), typed("stamp"))
    return "Undone."


@action(mend, asks=True)
def undo_last(host: Host) -> str:
    with host.transaction(typed_number("entry")):
        host.undo_last(typed("reason"))
    return "Undone."


@action(mend, asks=True)
def correct(host: Host) -> str:
    host.correct(typed("correct"), typed_changes(), typed("reason"))
    return "The sheet is corrected."


@action(mend, asks=True)
def heal(host: Host) -> str:
    host.heal(typed("name"), typed("reason"), typed_number("amount") if typed("amount") else None)
    return "Healed."


@action(mend, asks=True)
def modify(host: Host) -> str:
    lasting = (ticked("whole"), typed_number("rounds") if typed("rounds") else None)
    host.modify(typed("name"), typed("roll"), typed_number("amount"), typed("reason"), *lasting)
    return "The modifier waits for its roll."


@action(mend, asks=True)
def correct_roll(host: Host) -> str:
    host.correct_roll(typed_number("number"), typed("faces"), typed("reason"), typed_number("turn"))
    return "The turn is played again with that roll."


@action(mend, asks=True)
def correct_order(host: Host) -> str:
    host.correct_order(typed("name"), typed("order"), typed("reason"), typed_number("turn"))
    return "The turn is played again with that order."


@action(mend, asks=True)
def correct_result(host: Host) -> str:
    host.correct_result(typed("winner"), typed("loser"), typed("reason"))
    return "The result is set."
