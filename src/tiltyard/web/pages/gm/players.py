"""Players' links, withdrawals and substitutes."""

from flask import g

from tiltyard.host import GM, Host
from tiltyard.host.views.wording import slip_remarks
from tiltyard.web.forms.reading import or_back_to, ticked, typed
from tiltyard.web.pages.gm.frame import action, gm_page, pages
from tiltyard.web.site.once import once
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import host_of


@pages.get("/players")
def players(t: int) -> str:
    host = host_of(t)
    view = host.view(GM)
    return gm_page("players", t, view, linked=site().links.linked(host, view))


@pages.post("/links")
@or_back_to(players)
@once
def links(t: int) -> str:
    """They can be shown only now, so this answers with the page itself."""
    host = host_of(t)
    view = host.view()
    unlinked = {*view.tournament.sheets} - {*view.stock, *site().links.linked(host, view)}
    names = [typed("name")] if typed("name") else sorted(unlinked)
    tokens = site().links.for_players(host, names)
    g.shown_once = True
    g.links = {name: site().link(token) for name, token in tokens.items()}
    return players(t)


@action(players, asks=True)
def withdraw(host: Host) -> str:
    host.withdraw(typed("name"), typed("reason"))
    return f"{typed('name')} is withdrawn."


@action(players, asks=True)
def substitute(host: Host) -> str:
    host.substitute(typed("name"), typed("sheet"), typed("reason"), ticked("lenient"))
    return "The substitute is in, and needs a link of their own."


@action(players)
def standing(host: Host) -> str:
    receipt = host.set_standing_orders(typed("name"), typed("orders"))
    sealed = f"{receipt.name}'s standing orders are sealed, and are now only: {receipt.order}."
    return " ".join([sealed, *slip_remarks(receipt.slips)])
