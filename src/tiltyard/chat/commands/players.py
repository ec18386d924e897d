"""A player's own: signing up, their sheet, advice and reminders."""

from collections.abc import Iterator
from typing import Any

from discord import Attachment

from tiltyard.api.sheets import example_sheets
from tiltyard.chat.actions import Box, Reply, command, press
from tiltyard.chat.messages import BUTTONS_IN_A_ROW, add_line, said, sentence
from tiltyard.chat.posts import TEAMS
from tiltyard.chat.request import Request
from tiltyard.engine import Block, Line, Table
from tiltyard.errors import Refused
from tiltyard.host import GM, SPECTATOR, View
from tiltyard.host.access.limits import too_long_to_advise
from tiltyard.host.access.signups import SignUp, posted_sheet
from tiltyard.host.views.public import public_of
from tiltyard.names import Names
from tiltyard.text import listing


def _latest_sheet(request: Request) -> str:
    """The caller's own, so that they need not type it again to change it."""
    if (view := request.host.view()).turn:
        raise Refused("the draw is made, and entries are closed")
    if waiting := request.accounts.sign_up_of(request.account, view):
        return request.accounts.sign_ups.to_change(waiting.link)[0].strip()
    name, form = request.accounts.entrant_of(request.account, view), view.tournament.form
    return form.write(view.tournament.sheets[name]) if name else ""


SHEET_BOX = Box("Sign up", "Paste your sheet", 4000, takes_file=True, opens_on=_latest_sheet)


def sheet_tables(view: View, entrant: Any) -> Iterator[Table]:
    form = view.tournament.form
    for one in form.as_posted(entrant):
        (_, name), *entries = form.labelled(one)
        yield Table(name, ("Field", "Value"), tuple(both for both in entries if both[1]))


def sign_up_lines(view: View, waiting: SignUp) -> Iterator[Block]:
    if waiting.changes is not None:
        asked = waiting.changes or "other standing orders"
        yield Line("highlight", f"A change to a sheet that is entered: {asked}.")
    if not waiting.sheet or view.tournament.form.gathered_by:
        yield Line("subheading", waiting.name)
    if waiting.sheet:
        yield from sheet_tables(view, waiting.sheet)
        needs = view.rules.hooks.get("needs")
        for event, fields in (needs(view.house, waiting.sheet) if needs else {}).items():
            lacking = listing(" or ".join(either) for either in fields)
            yield Line("note", f"It is not entered for the {event}, which needs {lacking}.")
    yield from (Line("note", sentence(one)) for one in (*waiting.remarks, *waiting.notes))


@command(described={"file": "Leave it out to paste the sheet"}, box=SHEET_BOX)
@press(SHEET_BOX)
def signup(request: Request, file: Attachment | None = None) -> Reply:
    """Enter the tournament, or change your sheet. Your standing orders stay secret."""
    view, accounts = request.host.view(), request.accounts
    if request.file and request.typed.split() == _latest_sheet(request).split():
        request.typed = ""  # the box opened on it
    if not (text := request.text()).strip():
        raise Refused("that file is empty" if request.file else "paste a sheet, or attach one")
    text, form = posted_sheet(text, view), view.tournament.form
    with request.host.transaction():
        earlier = accounts.sign_up_of(request.account, view)
        try:
            accounts.sign_up(request.account, text)
        except Refused as refusal:
            raise Refused(
                *refusal.args, *[TEAMS] * bool(form.gathered_by and not view.turn)
            ) from None
        waiting = accounts.sign_up_of(request.account, view)
        if waiting and (not earlier or earlier.declined is not None):
            news = "has signed up" if waiting.changes is None else "has sent a changed sheet"
            review = [[request.channel.button("Review (GM)", "review")]]
            request.channel.post(said(f"{waiting.name} {news}.", rows=review))
    return sheet(request) if waiting else said("That is your sheet as it is entered already.")


@press()
def example(request: Request) -> Reply:
    view = request.host.view()
    return said(
        Line("highlight", "A sheet under the standard rules. Copy it, change it, and sign up."),
        Line("verbatim", view.tournament.form.write(example_sheets(view.house.rules)[0])),
    )


@command(described={"entrant": "Leave it out for your own"})
def sheet(request: Request, entrant: str = "") -> Reply:
    """Show your sheet as it stands, or anyone's."""
    if not entrant:
        return said(*_own_sheet(request))
    view = request.host.view(GM if request.runs(request.channel) else SPECTATOR)
    if (name := Names("entrant", view.ids).find(entrant)) in view.hidden:
        raise Refused(f"the GM keeps {name}'s sheet hidden until the end")
    reply = said(*sheet_tables(view, view.tournament.sheets[name]))
    if view.viewer.gm and (player := request.accounts.players(view).get(name)):
        add_line(reply, f"-# Played by <@{player.account}>.")
    return reply


def _own_sheet(request: Request) -> Iterator[Block]:
    """With its standing orders, so that their writer can check them."""
    view = request.host.view()
    if not (waiting := request.accounts.sign_up_of(request.account, view)):
        view = request.as_player()
        own = view.tournament.sheets[name := view.player or ""]
        yield from sheet_tables(view, own.with_orders(view.standing_orders[name]))
        return
    stands = "Your sheet waits for the GM. To change it, sign up again."
    if waiting.declined is not None:
        stands = sentence(f"The GM has sent your sheet back: {waiting.declined or 'ask why'}")
    elif view.turn:
        stands = "The draw was made without your sheet."
    yield Line("highlight", stands)
    if waiting.sheet:
        waiting = waiting._replace(sheet=request.accounts.sign_ups.to_change(waiting.link)[1])
    yield from sign_up_lines(view, waiting)
    if waiting.changes is not None:
        yield Line("note", "Your entered sheet stands, unless the GM admits this one.")


@command()
def market(request: Request) -> Reply:
    """Show today's prices, in a game that has any."""
    view = request.host.view()
    if not view.turn or not (notices := view.tournament.notices()):
        raise Refused("no market is open in this turn")
    return said(*notices)


@command(slow=True)
def advice(request: Request) -> Reply:
    """What to order, worked out from what everyone can see."""
    view = request.as_player()
    name = view.player or ""
    if why := too_long_to_advise(view.house):
        raise Refused(why)
    counsel = public_of(view).counsel(name)
    orders = getattr(counsel, "orders", [])[:BUTTONS_IN_A_ROW] if name in view.called else []
    if not orders:
        return said(*counsel.blocks(), most=1)
    draft, numbered = request.new_draft(view.stamp, orders), list(enumerate(orders))
    rows = tuple((f"Order {at + 1}", one) for at, one in numbered)
    buttons = [
        request.channel.button(f"Seal order {at + 1}", "seal_words", view.stamp, draft, at)
        for at, _ in numbered
    ]
    return said(Table("Advised", ("", "Order"), rows), *counsel.blocks(), rows=[buttons], most=1)


@command(described={"wanted": "False stops them"})
def reminders(request: Request, wanted: bool = True) -> Reply:
    """Be pinged before each deadline while your orders are not in."""
    view = request.as_player()
    request.accounts.set_reminders(request.account, wanted)
    if not wanted:
        return said("You will not be pinged.")
    stop = [[request.channel.button("Stop reminding me", "remind_me", "off")]]
    return said(
        "You will be pinged before each deadline, unless your orders are in.",
        "" if view.clock.timetable else "None is set, but the GM's reminders will ping you.",
        rows=stop,
    )


@press()
def remind_me(request: Request, switch: str) -> Reply:
    return reminders(request, switch == "on")
