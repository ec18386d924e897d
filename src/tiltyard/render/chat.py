"""A post for Discord: a message or two with the results first, and the rest kept apart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tiltyard.engine import Block, Line, Table
from tiltyard.engine.story import Reference, Role, Standings
from tiltyard.render.layout import HEADINGS, styled
from tiltyard.render.markdown import discord
from tiltyard.render.splitting import Format
from tiltyard.render.terminal import terminal_text

DISCORD = Format(discord, 2000, lambda text: len(text.encode("utf-16-le", "replace")) // 2, "\n")

# What is kept apart, and in how many messages the rest must then fit. The first that does is used.
_CUTS: tuple[tuple[set[Role], int], ...] = (
    (set(), 1),
    ({"aside"}, 2),
    ({"aside", "account"}, 2),
    ({"aside", "account", "standings"}, 2),
)
_TABLES: dict[type[Table], Role] = {Reference: "aside", Standings: "standings"}
LARGEST_FILE = 8_000_000  # bytes; Discord takes 10 MiB


class Brief(NamedTuple):
    messages: list[str]
    rest: list[Block]  # what the messages leave out, under its headings


def brief(blocks: Iterable[Block], pointer: str = "The details follow.") -> Brief:
    """`pointer` tells readers where the rest is, if there is any."""
    blocks = list(blocks)
    for apart, most in _CUTS if any(map(_role, blocks)) else _CUTS[:1]:
        rest = list(_kept_apart(blocks, apart))
        ending = [Line("dice", pointer)] if rest else []  # in small print
        messages = DISCORD.posts([*_results_first(blocks, apart), *ending])
        if len(messages) <= most:
            break
    return Brief(messages, rest)


def with_file(blocks: Sequence[Block]) -> tuple[list[str], str]:
    """The messages and, if they leave anything out, the whole post as a text to attach."""
    messages, rest = brief(blocks, "The whole post, with the details, is attached.")
    return messages, attachable(terminal_text(blocks) + "\n") if rest else ""


def attachable(text: str) -> str:
    if len(data := text.encode(errors="replace")) <= LARGEST_FILE:
        return text
    return data[:LARGEST_FILE].decode(errors="ignore") + "\n\nThe rest is too long to attach."


def _role(block: Block) -> Role:
    if isinstance(block, Line):
        return block.role
    return _TABLES.get(type(block), "")


def _results_first(blocks: Sequence[Block], apart: set[Role]) -> list[Block]:
    """Each result goes up to its heading. It also ends its match's account, where that is told."""
    told: list[Block] = []
    top = 0
    for block in blocks:
        if _role(block) == "result":
            told.insert(top, block)
            top += 1
            if "account" in apart or top == len(told):
                continue
        if _role(block) not in apart:
            told.append(block)
            top = len(told) if styled(block, "heading") else top
    return told


def _kept_apart(blocks: Sequence[Block], apart: set[Role]) -> Iterator[Block]:
    heading: list[Block] = []
    for block in blocks:
        if isinstance(block, Line) and block.style in HEADINGS:
            heading = [replace(block, style="subheading")]
        elif _role(block) in apart or (_role(block) == "result" and "account" in apart):
            yield from (*heading, block)
            heading = []
