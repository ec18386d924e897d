"""Names stay text in every format, and posts fit where they are pasted."""

import random
import re
import typing
from dataclasses import replace

import bbcode
import mwparserfromhell
import pytest
from knights import random_field
from markdown_it import MarkdownIt

import tiltyard
from tiltyard.cli.options import DIALECTS
from tiltyard.dice import D20, Roll, Rolled
from tiltyard.engine import Line, Table
from tiltyard.record.settings import Dialect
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
    "[/nobbc][b][/PLAIN][/quote][/spoiler]",
    "Roll (1 8) :D ;) ???",
    "/me",
    "''Tis''' {{Fate}} [[Home]] ~~~~ __TOC__ !! ISBN 0306406152",
    "'Arry = ;x",
    "* Star",
    "(Lo) [add(1,2)] 5%; x",
]
GAP = "\u200b"


def blocks_with(name):
    lines = [Line(style, f"{name} rides") for style in ("heading", "story", "highlight", "dice")]
    return [*lines, Table("Purses", ("Knight", "Ducats"), ((f"{name} rides", "5"),))]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("format", ["markdown", "discord"])
def test_markdown_holds_no_live_mention_or_spoiler(name, format):
    text = render(blocks_with(name), format)
    assert not re.search(r"@(everyone|here|[&!]?[0-9])|(?<!\\)\|\|", text)


# The tags of each forum as it is first installed, of those that a post could want.
COMMON = {"b", "i", "u", "quote"}
TAGS = {
    "bbcode": COMMON,
    "smf": COMMON | {"size", "nobbc"},
    "phpbb": COMMON | {"size"},
    "xenforo": COMMON | {"size", "plain", "spoiler", "table", "tr", "th", "td"},
}
LIMITS = {"discord": 2000, "bbcode": 10_000, "smf": 20_000, "phpbb": 60_000, "xenforo": 10_000}
LIMITS |= {"mush": 4000}
SMILEY_OR_MENTION = r"(?<!\w)8\)|:D|;\)|\?\?\?|@\w|(?m:^/me )"


def on_a_forum(post, format):
    """What a forum shows. Its tags must nest and close, and leave nothing else live."""
    parser = bbcode.Parser(install_defaults=False)
    for tag in TAGS[format] | {"url", "red"}:
        parser.add_simple_formatter(tag, "")
    shown, open_tags = [], []
    for at, piece in enumerate(re.split(r"(?i)\[(nobbc|plain)\](.+?)\[/\1\]", post)):
        if at % 3 == 1:
            assert piece in TAGS[format]
        elif at % 3 == 2:
            shown.append(piece)
        else:
            for kind, tag, _, text in parser.tokenize(piece):
                if kind == parser.TOKEN_TAG_START:
                    assert tag in TAGS[format] and tag not in open_tags
                    open_tags.append(tag)
                elif kind == parser.TOKEN_TAG_END:
                    assert open_tags.pop() == tag
                else:
                    assert not re.search(SMILEY_OR_MENTION, text)
                    shown.append(text)
    assert not open_tags
    return "".join(shown).replace(GAP, "") if format == "phpbb" else "".join(shown)


def on_a_wiki(post):
    page = mwparserfromhell.parse(post)
    assert not page.filter_templates() + page.filter_wikilinks() + page.filter_external_links()
    assert not re.search("~~~|__|ISBN ", post)
    assert {str(tag.tag) for tag in page.filter_tags()} <= {
        *("b", "i", "br", "div", "li", "table", "tr", "th", "td")
    }
    return page.strip_code()


def on_a_mush(post):
    def evaluated(found):
        return found[1] or {"%r": "\n", "%b": " "}[found[0]]

    commands = post.split("\n")
    assert all(one.startswith("@emit ") and "  " not in one for one in commands)
    return "\n".join(re.sub(r"\\(.)|%.?|[\[\]{}();]", evaluated, one[6:]) for one in commands)


def in_markdown(post):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(post)
    inline = (token for block in tokens for token in block.children or ())
    return "".join(token.content for token in inline if token.type == "text").replace(GAP, "")


def as_shown(post, format):
    readers = {"wiki": on_a_wiki, "mush": on_a_mush, "text": str}
    return on_a_forum(post, format) if format in TAGS else readers.get(format, in_markdown)(post)


@pytest.mark.parametrize("format", FORMATS)
def test_a_host_shows_each_name_as_typed(format):
    for name in NAMES:
        blocks = [*blocks_with(name), Line("note", f"{name} rides")]
        post = render(blocks, format)
        assert as_shown(post, format).count(f"{name} rides") == 6, post


@pytest.mark.parametrize("format", FORMATS)
def test_a_host_shows_any_jumble_of_markup_as_typed(format):
    luck = random.Random(1)
    bits = [*"[]{}()<>|*_~`'=#:;!@%&\\/-+8bD ", "[b]", "[/i]", "[/nobbc]", "[/plain]", "&lt;"]
    for _ in range(100):
        text = " ".join("".join(luck.choices(bits, k=7)).split())
        style = luck.choice(["heading", "story", "highlight", "note"])
        assert text in as_shown(render([Line(style, text)], format), format), (style, text)


def test_every_format_can_be_asked_for_and_remembered():
    assert tuple(FORMATS) == DIALECTS == typing.get_args(Dialect)


def test_a_mush_keeps_the_indents():
    blocks = [Line("story", "a  b"), Line("dice", "d6 (4)")]
    assert render(blocks, "mush") == r"@emit a %bb%r%b%b%b%bd6 \(4\)"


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
    assert max(map(len, on_a_mush(render(long_names, "mush")).split("\n"))) <= 78


@pytest.mark.parametrize("format", TAGS)
def test_a_long_post_is_cut_where_a_match_ends(format):
    blocks = []
    for match in range(40):
        blocks.append(Line("subheading", f"Match {match}"))
        blocks += [Line("dice", f"d6 (1 8) {'x' * 70}"), Line("story", "y" * 70)] * 12
        blocks.append(Line("highlight", f"End {match}"))
    parts = render_parts(blocks, format)
    assert len(parts) > 1
    told = []
    for part in parts:
        assert len(part.replace("\n", "\r\n")) <= LIMITS[format]
        shown = on_a_forum(part, format)
        ends = re.findall(r"End (\d+)", shown)
        assert re.findall(r"Match (\d+)", shown) == ends
        assert shown.count("(1 8)") == 12 * len(ends)
        told += map(int, ends)
    assert told == list(range(40))


@pytest.mark.parametrize("format", ["discord", "bbcode", "smf", "xenforo", "mush"])
def test_long_prose_and_long_tables_are_cut_and_lose_nothing(format):
    prose = "[b]*8) @x " * 300
    rows = tuple((f"Row{number}", "z" * 60) for number in range(330))
    blocks = [Line("heading", "Day"), Line("note", prose), Table("T", ("A", "B"), rows)]
    parts = render_parts(blocks, format)
    assert max(map(len, parts)) <= LIMITS[format]
    shown = [as_shown(part, format) for part in parts]
    assert "[b]" in shown[0]
    whole = "".join("".join(shown).split())
    assert "".join(prose.split()) in whole
    assert re.findall(r"Row(\d+)", whole) == [str(number) for number in range(330)]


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
