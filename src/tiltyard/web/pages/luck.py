"""How everyone's dice have fallen."""

from flask import Blueprint
from markupsafe import Markup

from tiltyard.engine import Line
from tiltyard.web.display.story import story
from tiltyard.web.site.tournament import host_of, page

pages = Blueprint("luck", __name__)

MEANING = '"Higher than 80%" means that fair dice total less about 80 times in 100.'


@pages.get("/t/<number:t>/luck")
def luck(t: int) -> str:
    view = host_of(t).view()
    body = Markup('<h1 class="unseen">Luck</h1>') + story([view.luck, Line("note", MEANING)])
    return page("plain.html", t, view, title="Luck", body=body)
