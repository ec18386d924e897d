"""Sending one message to a Discord webhook. Its address is a secret, so no text here repeats it."""

import http.client
import json
import re
from contextlib import closing, suppress
from importlib.metadata import version
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from tiltyard.errors import Refused

DISCORD = r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com"
TIMEOUT = 10
LONGEST_WAIT = 24 * 3600

_PATH = r"/api(?:/v[0-9]{1,2})?/webhooks/[0-9]{1,25}/[\w-]{1,200}(?:\?thread_id=[0-9]{1,25})?"
_SUPPRESS_EMBEDS = 1 << 2


def check_address(address: str, origin: str | None = None) -> str:
    """Only Discord is ever called, unless the server was started with another `origin`."""
    if not re.fullmatch((re.escape(origin) if origin else DISCORD) + _PATH, address, re.ASCII):
        raise Refused(
            "that is not a Discord webhook address; copy one that begins "
            "https://discord.com/api/webhooks/ from the channel's settings, under Integrations"
        )
    return address


class Reply(NamedTuple):
    outcome: Literal["sent", "limited", "failed", "rejected", "gone"]
    wait: float = 0  # seconds, before the next request
    problem: str = ""


def send(address: str, content: str) -> Reply:
    """No redirect is followed, and nobody is mentioned."""
    parts = urlsplit(address)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    body = {"content": content, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"DiscordBot (tiltyard, {version('tiltyard')})",
    }
    # Without wait=true Discord reports success for a message that it did not keep.
    path = f"{parts.path}?{'&'.join(filter(None, ('wait=true', parts.query)))}"
    try:
        with closing(kind(parts.netloc, timeout=TIMEOUT)) as connection:
            connection.request("POST", path, json.dumps(body), headers)
            response = connection.getresponse()
            return _read(response, response.read(65_536))
    except (OSError, http.client.HTTPException):
        return Reply("failed", problem="Discord could not be reached")


def _read(response: http.client.HTTPResponse, body: bytes) -> Reply:
    status, header = response.status, response.getheader
    if 200 <= status < 300:
        spent = header("X-RateLimit-Remaining") == "0"
        return Reply("sent", _seconds(header("X-RateLimit-Reset-After")) if spent else 0)
    if status == 429:
        wait = header("Retry-After")
        with suppress(ValueError, KeyError, TypeError):
            wait = json.loads(body)["retry_after"]  # the same, but not rounded
        return Reply("limited", _seconds(wait))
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
