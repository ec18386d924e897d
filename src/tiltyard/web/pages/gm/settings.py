"""Settings, deadlines, the webhook and handing over."""

from flask import g

from tiltyard.host import GM, Host
from tiltyard.host.clock.timetable import UNITS, Timetable, zones
from tiltyard.host.jobs.deadlines import Deadlines
from tiltyard.host.jobs.webhook import Webhook
from tiltyard.web.forms.house import house_from_form, switches
from tiltyard.web.forms.reading import settings_from_form, ticked, typed
from tiltyard.web.pages.gm.frame import action, gm_page, pages, typed_number
from tiltyard.web.site.access import keys
from tiltyard.web.site.once import once
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import host_of, page


@pages.get("/settings")
def settings(t: int) -> str:
    host = host_of(t)
    view = host.view(GM)
    facts = {"webhook": Webhook(host).status(), "switches": switches(view.house)}
    return gm_page("settings", t, view, zones=zones(), units=UNITS, **facts)


@action(settings)
def configure(host: Host) -> str:
    host.configure(**settings_from_form())
    return "The settings are saved."


@action(settings)
def house_rules(host: Host) -> str:
    host.set_house_rules(house_from_form(host.view().house))
    return "The house rules are saved."


@action(settings)
def deadlines(host: Host) -> str:
    timetable = None
    if typed("due"):
        timetable = Timetable.read(
            typed("zone"), typed("due"), typed_number("every"), typed("unit")
        )
    Deadlines(host).set(timetable, ticked("early"))
    return f"Deadlines fall {timetable}." if timetable else "Saved, with no deadline."


@action(settings)
def webhook(host: Host) -> str:
    hook = Webhook(host, site().webhook_origin)
    if typed("do") == "remove":
        hook.remove()
        return "The webhook is removed."
    hook.set(typed("address"), typed("thread"))
    return "The webhook is saved, and a greeting is on its way."


@pages.post("/hand-over")
@once
def hand_over(t: int) -> str:
    host = host_of(t)
    link = site().link(site().links.hand_over(host))
    del keys().held
    g.shown_once = True
    return page("handed_over.html", t, host.view(), link=link)
