"""What templates can call."""

import hashlib
from functools import cache
from importlib.resources import files

from flask import Flask, g, request
from markupsafe import Markup

from tiltyard import rulesets
from tiltyard.api.odds import percent
from tiltyard.engine.story import itemised
from tiltyard.errors import without_lines
from tiltyard.host.views.wording import slip_remarks
from tiltyard.store.database import StorageError
from tiltyard.text import listing, plural
from tiltyard.web.display.heraldry import arms, bearer, roll_of_arms, shield
from tiltyard.web.display.messages import sentence
from tiltyard.web.display.story import story
from tiltyard.web.forms.sheet import example_values
from tiltyard.web.site.access import holder, keys
from tiltyard.web.site.once import form_token
from tiltyard.web.site.shared import site


@cache
def asset(name: str) -> str:
    """A static file's address, which changes with the file so that browsers may keep it."""
    content = files("tiltyard.web").joinpath("static", name).read_bytes()
    return f"/static/{name}?{hashlib.sha256(content).hexdigest()[:8]}"


def kept(name: str, value: object, nth: int = 0) -> object:
    """What was typed into this box, if its form is being shown again."""
    typed = g.refill.getlist(name) if g.get("refill") else []
    return typed[nth] if nth < len(typed) else value


def shield_of(sheet: object) -> Markup:
    """On a tournament's page, the arms that set it apart in that field."""
    if "roll" not in g:
        field = g.view.tournament.sheets.values() if "view" in g else ()
        g.roll = roll_of_arms(tuple(map(bearer, field)))
    return shield(g.roll.get(bearer(sheet)) or arms(*bearer(sheet)))


def _is_owner() -> bool:
    try:
        return keys().owner
    except StorageError:  # the page that reports it must still be drawn
        return False


def add_helpers(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.filters.update(percent=percent, sentence=sentence, listing=listing, plural=plural)
    jinja.filters.update(without_lines=without_lines, slip_remarks=slip_remarks)
    jinja.globals.update(holder=holder, own_address=lambda: site().base + request.full_path)
    jinja.globals.update(asset=asset, kept=kept, story=story, shield=shield_of, zip=zip)
    jinja.globals.update(example_values=example_values, form_token=form_token)
    jinja.globals.update(itemised=itemised, rule_sets=rulesets.names, is_owner=_is_owner)
