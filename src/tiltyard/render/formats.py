"""The formats that a story can be posted in. Each escapes every word of it as plain text."""

from collections.abc import Iterable

from tiltyard.engine import Block
from tiltyard.render import forums
from tiltyard.render.chat import DISCORD, brief
from tiltyard.render.markdown import markdown
from tiltyard.render.mush import mush
from tiltyard.render.splitting import Format
from tiltyard.render.terminal import terminal_text
from tiltyard.render.wiki import wiki
from tiltyard.text import look_up


def _as_a_form_sends(text: str) -> int:
    """A browser sends two characters for each line break."""
    return DISCORD.size(text) + text.count("\n")


def _in_bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


# The limits are those of each host as it is first installed.
FORMATS = {
    "text": Format(terminal_text),
    "markdown": Format(markdown),
    "discord": DISCORD,
    "bbcode": Format(forums.ANY.write, 10_000, _as_a_form_sends),
    "smf": Format(forums.SMF.write, 20_000, _as_a_form_sends),
    "phpbb": Format(forums.PHPBB.write, 60_000, _as_a_form_sends),
    "xenforo": Format(forums.XENFORO.write, 10_000, _as_a_form_sends),
    "wiki": Format(wiki, 2_000_000, _in_bytes),
    "mush": Format(mush, 3_900, _in_bytes, "%r"),  # the smallest servers take 4,000 in a command
}


def render_parts(blocks: Iterable[Block], format: str) -> list[str]:
    """The whole story, as texts to post that are each within the host's limit."""
    format = look_up("format", format, FORMATS)
    if format == "discord":
        messages, rest = brief(blocks)
        return messages + (DISCORD.posts(rest) if rest else [])
    posts = FORMATS[format].posts(blocks)
    return [f"@emit {post}" for post in posts] if format == "mush" else posts


def render(blocks: Iterable[Block], format: str) -> str:
    """The story as one text."""
    return joined(render_parts(blocks, format), look_up("format", format, FORMATS))


def joined(parts: list[str], format: str) -> str:
    """Posts are parted by lines that say where to cut. A MUSH takes all its commands at once."""
    if format == "mush":
        return "\n".join(parts)
    first, *others = parts
    return first + "".join(
        f"\n\n--- part {number} of {len(parts)} ---\n\n{part}"
        for number, part in enumerate(others, 2)
    )
