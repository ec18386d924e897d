"""The Flask application."""

from flask import Flask, request
from werkzeug.routing import IntegerConverter

from tiltyard.host.access.links import signing_key
from tiltyard.web.display import templating
from tiltyard.web.pages import (
    gm,
    key,
    luck,
    night,
    night_codes,
    owner,
    player,
    signup,
    table,
    tools,
    watch,
)
from tiltyard.web.site.access import keys
from tiltyard.web.site.guard import guard
from tiltyard.web.site.limits import MAX_GM_FORM_BYTES
from tiltyard.web.site.once import answer_the_locked_out
from tiltyard.web.site.shared import Site


class _Number(IntegerConverter):
    regex = "[0-9]{1,9}"  # so that it fits a database's integer


def create_app(site: Site) -> Flask:
    app = Flask(__package__)
    app.extensions["tiltyard"] = site
    app.extensions["another_app"] = lambda: create_app(Site(site.save))  # for a chronicle
    app.url_map.converters["number"] = _Number
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 7 * 24 * 3600

    @app.before_request
    def allow_uploads() -> None:  # before the CSRF check, which reads the form
        is_gm = request.blueprint in ("gm", "owner") and request.method == "POST" and keys().any_gm
        if is_gm or request.endpoint in ("signup.pasted", "player.sheet_pasted"):
            request.max_content_length = MAX_GM_FORM_BYTES

    guard(app, signing_key(site.save.database), site.address)
    app.after_request(answer_the_locked_out)
    templating.add_helpers(app)
    for module in (watch, luck, signup, player, gm, owner, key, tools, table, night, night_codes):
        app.register_blueprint(module.pages)
    return app
