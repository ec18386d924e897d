"""The frame round every page: headers, cookies, CSRF, trusted hosts and error pages."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException, SecurityError

from tiltyard.errors import Refused
from tiltyard.store.database import StorageError
from tiltyard.text import quote
from tiltyard.web.site.limits import MAX_FORM_BYTES, MAX_GM_FORM_BYTES

LOOPBACK = ("127.0.0.1", "localhost")

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the CSRF check over HTTPS reads it
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_WORDS = {
    403: "That page needs a private link. Open yours again, or ask the GM for a new one.",
    404: "There is no such page.",
    413: f"That is too much to send. The limit is {MAX_FORM_BYTES:,} bytes, "
    f"or {MAX_GM_FORM_BYTES:,} for a file of sheets.",
    500: "Something went wrong on the server, and its log says what.",
}


@dataclass(frozen=True)
class Address:
    """Where visitors reach the server, if that is not loopback."""

    url: str
    host: str
    secure: bool

    @classmethod
    def read(cls, url: str) -> "Address":
        try:
            parts = urlsplit(url.rstrip("/"))
            bare = parts.port != 0 and not (parts.path or parts.query or parts.username)
            if parts.scheme in ("http", "https") and parts.hostname and bare:
                return cls(
                    f"{parts.scheme}://{parts.netloc}", parts.hostname, parts.scheme == "https"
                )
        except ValueError:
            pass
        raise Refused(f"{quote(url)} is not a site's address; write it like https://example.org")


def guard(app: Flask, secret: str, address: Address | None) -> None:
    secure = bool(address and address.secure)
    # Browsers share cookies between ports, so each save names its own.
    cookie = f"tiltyard-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"
    app.config.update(
        SECRET_KEY=secret,
        TRUSTED_HOSTS=[*LOOPBACK, *([address.host] if address else [])],
        SESSION_COOKIE_NAME=f"__Host-{cookie}" if secure else cookie,
        SESSION_COOKIE_SECURE=secure,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=365),
        WTF_CSRF_TIME_LIMIT=None,  # a form may lie open overnight; its turn stamp guards it
        MAX_CONTENT_LENGTH=MAX_FORM_BYTES,
        MAX_FORM_PARTS=20_000,  # house rules have a box for each number of each item
        MAX_FORM_MEMORY_SIZE=MAX_GM_FORM_BYTES,
    )
    CSRFProtect(app)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        if secure:
            response.headers["Strict-Transport-Security"] = "max-age=31536000"
        if request.endpoint != "static":
            response.headers["Cache-Control"] = "no-store"
        return response

    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Refused, _refusal)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if isinstance(error, SecurityError):
        current_app.logger.warning("To answer to another name than its own, serve with --url")
        words = "This server answers to another name. Ask the GM for its address."
        return Response(words, status, mimetype="text/plain")
    cause = _WORDS.get(status, error.description)
    if isinstance(error, CSRFError):
        cause = "That form can't be trusted. Allow cookies, reload the page and send it again."
    page = render_template("error.html", title=error.name, causes=[cause])
    return page, status, [one for one in error.get_headers() if one[0] != "Content-Type"]


def _refusal(refusal: Refused) -> ResponseReturnValue:
    if isinstance(refusal, StorageError):  # its words name the save, so they are for the log
        current_app.logger.error("%s", refusal)
        cause = "The save can't be reached just now. Nothing was changed; try again"
        return render_template("error.html", title="Try again", causes=[cause]), 503
    return render_template("error.html", title="That can't be done", causes=refusal.args), 422
