"""A form that is sent twice acts once. The same browser gets the same answer, links and all."""

import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from flask import Response, g, make_response, request, session
from flask.typing import ResponseReturnValue

from tiltyard.engine.storing import Json
from tiltyard.errors import Refused
from tiltyard.host.access.answers import Answer
from tiltyard.web.site.access import keys
from tiltyard.web.site.shared import site

_CARRIED = ("links", "_flashes")  # the lists in the cookie that an act may add to


def form_token(action: str) -> str:
    """Names one filling-in of a form. It outlasts a refusal and a preview."""
    again = action == request.path and "done" not in g
    return (again and request.form.get("once")) or secrets.token_urlsafe(12)


def sending() -> Answer | None:
    """It stands for the browser, the form and all that was filled in."""
    if "once" not in request.form:
        return None
    said = [one for one in request.form.items(multi=True) if one[0] != "csrf_token"]
    secret = hashlib.sha256(ascii((session["csrf_token"], request.path, said)).encode())
    for upload in request.files.values():
        secret.update(upload.read())
        upload.seek(0)
    return Answer(site().save.database, secret.digest())


def mark_done() -> None:
    """The next page tells the browser to drop its draft of this form."""
    g.done = session["done"] = request.form.get("once", "")[:32]


def once(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    """A refusal must be raised through it, so that the form can be sent again."""

    @wraps(view)
    def answer(*given: Any, **where: Any) -> ResponseReturnValue:
        if not (sent := sending()):
            return view(*given, **where)
        return _response(sent.once(lambda: _answer(lambda: view(*given, **where))))

    return answer


def _answer(view: Callable[[], ResponseReturnValue]) -> Json:
    before = {name: list(session.get(name, ())) for name in _CARRIED}
    mark_done()
    try:
        response = make_response(view())
    except Exception:
        del g.done
        session.pop("done", None)
        raise
    added = {x: [one for one in session.get(x, ()) if one not in before[x]] for x in _CARRIED}
    return {"to": response.location, "page": response.get_data(as_text=True), **added}


def _response(answer: Json) -> Response:
    for token in answer["links"]:
        keys().add(token)
    if not answer["to"]:
        return Response(answer["page"])
    mark_done()
    session["_flashes"] = [
        *dict.fromkeys(map(tuple, session.get("_flashes", []) + answer["_flashes"]))
    ]
    return Response(answer["page"], 303, {"Location": answer["to"]})


def done(to: str, *remarks: str) -> Response:
    """For a form that has seen to acting once by itself."""
    flashes = [("message", remark) for remark in remarks]
    return _response({"to": to, "page": "", "links": [], "_flashes": flashes})


def answer_the_locked_out(response: Response) -> Response:
    """The first sending may have ended the sender's own rights, as handing over does."""
    with suppress(Refused):
        answer = response.status_code == 403 and (sent := sending()) and sent.given()
        if answer and "page" in answer:  # a receipt is only for one who holds the link
            return _response(answer)
    return response
