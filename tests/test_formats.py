"""Names stay text in every format, and posts fit where they are pasted."""

import re
from dataclasses import replace

import pytest
from knights import random_field
from markdown_it import MarkdownIt

import tiltyard
from tiltyard.dice import D20, Roll, Rolled
from tiltyard.engine import Line, Table
from tiltyard.render import FORMATS, render, render_parts
from tiltyard.render.rolls import describe
from tiltyard.render.terminal import terminal_text

NAMES = [
    "@everyone",
    "<@&123>",
    "Tick`tock",
    "Aldo [b]",
    "[red]Rich[/red]",
    "**Bold** _one_ ~~two~~ ||three||",
    "<script>alert(1)</script>",
    "a|b &amp; c\\",
    "1. First",
    "# Hash",
    "- Dash",
    "{winner} %r",
    "[link](http://example.com)",
]
GAP = "\u200b"


def blocks_with(name):
    lines = [Line(style, f"{name} rides") for style in ("heading", "story", "highlight", "dice")]
    return [*lines, Table("Purses", ("Knight", "Ducats"), ((f"{name} rides", "5"),))]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("format", ["markdown", "discord"])
def test_a_markdown_reader_sees_the_name_as_typed(name, format):
    parser = MarkdownIt().enable(["table", "strikethrough"])
    text = render(blocks_with(name), format)
    inline = [token for block in parser.parse(text) for token in block.children or ()]
    shown = "".join(token.content for token in inline if token.type == "text")
    assert shown.replace(GAP, "").count(f"{name} rides") == 5
    assert not re.search(r"@(everyone|here|[&!]?[0-9])|(?<!\\)\|\|", text)


@pytest.mark.parametrize("name", NAMES)
def test_bbcode_has_only_our_own_tags(name):
    text = render(blocks_with(name), "bbcode")
    tags = re.findall(r"\[/?\w[^\]]*\]", text)
    assert tags == re.findall(r"\[/?\w[^\]]*\]", render(blocks_with("Aldo"), "bbcode"))
    assert text.replace(GAP, "").count(f"{name} rides") == 5
    assert f"[spoiler]{name} rides[/spoiler]" in text.replace(GAP, "")


@pytest.mark.parametrize("name", NAMES)
def test_a_mush_evaluates_nothing_in_a_name(name):
    text = render(blocks_with(name), "mush")
    assert re.sub(r"\\(.)", r"\1", text).count(f"{name} rides") == 5
    assert not re.search(r"[%\[{]", re.sub(r"\\.", "", text))


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_code_gets_through(format):
    assert not re.search(
        "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]",
        render(blocks_with("A\x1b[2J\x07\x9b\r\u202e"), format),
    )


def test_colour_wraps_whole_lines_and_leaves_names_alone():
    text = terminal_text(blocks_with("[red]Rich[/red]"), colour=True)
    assert "\x1b[1m[red]Rich[/red] rides\x1b[0m" in text


@pytest.fixture(scope="module")
def long_names():
    names = ((f"{number} " + "*_\N{HORSE}" * 10).ljust(60, "W") for number in range(16))
    field = zip(random_field(16, 1), names, strict=True)
    return tiltyard.play([replace(one, name=name) for one, name in field], seed=1).blocks()


def test_discord_parts_fit_and_lose_no_line(long_names):
    parts = render_parts(long_names, "discord")
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 2000
    lines = [line for part in parts for line in part.split("\n")]
    one_by_one = (part for block in long_names for part in render_parts([block], "discord"))
    assert "\n".join(lines) == "\n".join(one_by_one)
    assert all(re.sub(r"\\.", "", line).count("*") % 2 == 0 for line in lines)


@pytest.mark.parametrize("filler", ["*", "\N{HORSE}", "word "])
def test_a_line_longer_than_a_discord_message_is_cut(filler):
    parts = render_parts([Line("highlight", filler * 3000)], "discord")
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 2000
    assert "".join(parts).count("\\*" if filler == "*" else filler.strip()) == 3000


def test_mush_lines_fit_78_columns(long_names):
    assert max(map(len, render(long_names, "mush").split("\n"))) <= 78


@pytest.mark.parametrize(
    ("die", "outcome", "told"),
    [(1, "miss", "miss, on a natural 1"), (1, "failure", "failure, as it must be higher")],
)
def test_a_roll_that_fails_though_it_meets_its_mark_says_why(die, outcome, told):
    roll = Roll("Maud", "attack", D20, (("Attack", 12),), (("AC", 13),))
    assert describe(Rolled(roll, (die,), outcome=outcome)).endswith(f"= 13 against AC 13: {told}")


def test_the_herald_varies_the_wording():
    story = tiltyard.demo(seed=1).story(dice=False)
    assert "d10" not in story
    openings = re.findall(r"(?m)^Bout 1\. (.*)", story)
    assert len({re.sub(r"[A-Z]\w+", "", opening) for opening in openings}) >= 4
