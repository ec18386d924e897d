"""Sending one message to a Discord webhook. Its address is a secret, so no text here repeats it."""

import http.client
import json
import re
import secrets
from contextlib import closing, suppress
from importlib.metadata import version
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from tiltyard.errors import Refused

DISCORD = r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com"
TIMEOUT = 10
LONGEST_WAIT = 24 * 3600

_PATH = r"/api(?:/v[0-9]{1,2})?/webhooks/[0-9]{1,25}/[\w-]{1,200}(?:\?thread_id=[0-9]{1,25})?"
_THREAD = r"(?:" + DISCORD + r"/channels/[0-9]+/)?([0-9]{1,25})(?:/[0-9]*)?"
_SUPPRESS_EMBEDS = 1 << 2
_NEEDS_A_THREAD, _NO_SUCH_CHANNEL = 220001, 10003  # Discord's error codes
_LONGEST_THREAD_NAME = 100
_TEXT = "text/plain; charset=utf-8"


def check_address(address: str, origin: str | None = None) -> str:
    """Only Discord is ever called, unless the server was started with another `origin`."""
    if not re.fullmatch((re.escape(origin) if origin else DISCORD) + _PATH, address, re.ASCII):
        raise Refused(
            "that is not a Discord webhook address; copy one that begins "
            "https://discord.com/api/webhooks/ from the channel's settings, under Integrations"
        )
    return address


def in_thread(address: str, thread: str) -> str:
    """The address for a thread or a forum's post, given as its link or its id."""
    if not (found := re.fullmatch(_THREAD, thread)):
        raise Refused("that is not a Discord thread; give its link, from Copy Link, or its id")
    return f"{address.partition('?')[0]}?thread_id={found[1]}"


class Message(NamedTuple):
    content: str
    filename: str = ""
    file: str = ""  # a text to attach


class Reply(NamedTuple):
    outcome: Literal["sent", "limited", "failed", "rejected", "gone"]
    wait: float = 0  # seconds, before the next request
    problem: str = ""
    thread: str = ""  # the id of one that the message began


def send(address: str, message: Message, title: str) -> Reply:
    """No redirect is followed, and nobody is mentioned.

    A forum channel takes only threads, so there the message begins one called `title`.
    """
    try:
        response, answer = _post(address, message)
        if answer.get("code") != _NEEDS_A_THREAD:
            return _read(response, answer)
        response, answer = _post(address, message, thread_name=title[:_LONGEST_THREAD_NAME])
    except (OSError, http.client.HTTPException):
        return Reply("failed", problem="Discord could not be reached")
    thread = str(answer.get("channel_id"))
    return _read(response, answer)._replace(thread=thread if re.fullmatch(_THREAD, thread) else "")


def _post(
    address: str, message: Message, **more: str
) -> tuple[http.client.HTTPResponse, dict[str, Any]]:
    parts = urlsplit(address)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    content_type, body = _encoded(message, more)
    headers = {
        "Content-Type": content_type,
        # Discord asks for a URL and a version. A package URL names us without a web address.
        "User-Agent": f"DiscordBot (pkg:generic/tiltyard, {version('tiltyard')})",
    }
    # Older versions, the default among them, give retry_after in milliseconds.
    path = re.sub(r"^/api(/v[0-9]+)?", "/api/v10", parts.path)
    # Without wait=true Discord reports success for a message that it did not keep.
    query = "&".join(filter(None, ("wait=true", parts.query)))
    with closing(kind(parts.netloc, timeout=TIMEOUT)) as connection:
        connection.request("POST", f"{path}?{query}", body, headers)
        response = connection.getresponse()
        with suppress(ValueError):
            if isinstance(answer := json.loads(response.read(65_536)), dict):
                return response, answer
        return response, {}


def _encoded(message: Message, more: dict[str, str]) -> tuple[str, bytes]:
    """A request's content type and body."""
    quiet = {"allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    payload = {"content": message.content, **quiet, **more}
    if not message.file:
        return "application/json", json.dumps(payload).encode()
    payload["attachments"] = [{"id": 0, "filename": message.filename}]
    fields = (
        ('name="payload_json"', "application/json", json.dumps(payload)),
        (f'name="files[0]"; filename="{message.filename}"', _TEXT, message.file),
    )
    boundary = secrets.token_hex(16)
    body = "".join(
        f"--{boundary}\r\nContent-Disposition: form-data; {name}\r\n"
        f"Content-Type: {kind}\r\n\r\n{text}\r\n"
        for name, kind, text in fields
    )
    body += f"--{boundary}--\r\n"
    return f"multipart/form-data; boundary={boundary}", body.encode(errors="replace")


def _read(response: http.client.HTTPResponse, answer: dict[str, Any]) -> Reply:
    status, header = response.status, response.getheader
    if 200 <= status < 300:
        spent = header("X-RateLimit-Remaining") == "0"
        return Reply("sent", _seconds(header("X-RateLimit-Reset-After")) if spent else 0)
    if status == 429:  # the header says the same, but rounded
        return Reply("limited", _seconds(answer.get("retry_after", header("Retry-After"))))
    if answer.get("code") == _NO_SUCH_CHANNEL:
        return Reply("gone", problem="Discord has no such thread; save the webhook again")
    if status in (401, 403, 404):
        return Reply("gone", problem=f"Discord no longer accepts this webhook ({status})")
    if 400 <= status < 500:
        return Reply("rejected", problem=f"Discord refused a message ({status})")
    return Reply("failed", problem=f"Discord answered with an error ({status})")


def _seconds(value: str | None) -> float:
    with suppress(ValueError, TypeError):
        if (seconds := float(value or "")) >= 0:
            return min(seconds, LONGEST_WAIT)
    return 5
