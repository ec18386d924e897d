"""What the GM makes up in mid-game."""

from tiltyard.host import GM, Host
from tiltyard.web.forms.house import house_from_form, switches
from tiltyard.web.forms.reading import ticked, typed
from tiltyard.web.pages.gm.frame import action, gm_page, pages
from tiltyard.web.site.tournament import host_of


@pages.get("/invent")
def invent(t: int) -> str:
    view = host_of(t).view(GM)
    return gm_page("invent", t, view, switches=switches(view.house))


@action(invent)
def note(host: Host) -> str:
    host.note(typed("text"))
    return "Your words will be in the next post."


@action(invent)
def amend(host: Host) -> str:
    host.amend(house_from_form(host.view().house), typed("reason"))
    return "The house rules are changed from now on."


@action(invent)
def event(host: Host) -> str:
    host.event(typed("event"), typed("reason"))
    return "The event has begun."


@action(invent)
def give(host: Host) -> str:
    host.give(typed("name"), typed("prize"), typed("reason"))
    return "The prize is given."


@action(invent)
def latecomer(host: Host) -> str:
    host.enter(typed("sheet"), ticked("lenient"))
    return "The latecomer is in. Make their link under Players."
