"""What was asked of Odds or Build, packed into an address that can be shared."""

from typing import Any

from flask import abort, current_app, redirect, request
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer


def _packer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], request.blueprint or "")


def go_to(path: str, question: Any) -> ResponseReturnValue:
    return redirect(f"{path}?q={_packer().dumps([path, question])}", 303)


def asked() -> Any:
    """None on a page whose address asks nothing."""
    if "q" not in request.args:
        return None
    try:
        path, question = _packer().loads(request.args["q"])
    except BadData:
        abort(400, "That address is cut short. Ask for the whole of it.")
    return question if path == request.path else abort(404)
