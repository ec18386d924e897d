"""The manual's examples run, and it leaves no command or name out."""

import re
import shlex
from pathlib import Path

import pytest
from helpers import cli

import tiltyard
from tiltyard.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {page.stem: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES.values())

# The game of each page's knights.txt. The GM's guide and the web host have tests of their own.
RUN = {"pendragon": "pendragon", "table": "pendragon", "spearfall": "spearfall"}
RUN |= dict.fromkeys(("README", "sheets", "house-rules", "kingdom", "python", "lab"), "kingdom")
SLOW = {"best-build", "study", "forecast"}


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", PAGES[page].read_text("utf-8"))


def commands(text):
    lines = text.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("tiltyard ")]


def run(words):
    words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
    printed = cli(*words, input="finish\n" * 200).stdout
    assert printed
    if target:
        Path(target).write_text(printed, "utf-8")


def run_page(page, leave_out):
    for name, rules in (("knights.txt", RUN[page]), ("fighters.txt", "spearfall")):
        run(["sheets", "--rules", rules, ">", name])
    if page == "lab":
        cli("new", "spring.save", "knights.txt")
        for name, text in (("mine", "bouts = 3"), ("old", ""), ("new", "points_to_win = 2")):
            Path(f"{name}.toml").write_text(text)
    names = {}
    for language, text in blocks(page):
        if language == "python":
            exec(text, names)
        elif language == "toml":
            Path("house.toml").write_text(text, "utf-8")
            assert tiltyard.house_rules(RUN[page], "house.toml").differences()
        for words in commands(text):
            if words[0] not in leave_out:
                run(words)


@pytest.mark.parametrize("page", RUN)
def test_a_pages_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page, {"serve", *SLOW})


@pytest.mark.long
@pytest.mark.parametrize("page", ["README", "lab"])
def test_the_slow_examples_run_too(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page, {"serve"})


@pytest.mark.parametrize("page", PAGES)
def test_every_option_and_link_on_a_page_exists(page):
    for name, *words in (words for _, text in blocks(page) for words in commands(text)):
        options = {
            o for one in main.get_command(None, name).params for o in one.opts + one.secondary_opts
        }
        assert {word for word in words if re.fullmatch("--[a-z-]+", word)} <= options
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page].read_text("utf-8")):
        assert (PAGES[page].parent / link).exists()


def test_the_readmes_story_is_what_the_program_tells():
    (_, story), *_ = blocks("README")
    told = " ".join(tiltyard.match(*tiltyard.example_sheets()[2:5:2], seed=67).story().split())
    assert " ".join(story.split()) in told


def test_every_command_is_in_the_help_and_the_manual():
    first, _, rest = cli("--help").stdout.partition("Start with:")[2].partition("by task:")
    assert re.findall(r"(?m)^  ([a-z]+)  ", first) == ["demo", "validate", "odds", "new", "serve"]
    listed = re.findall(r"[a-z-]+", re.sub(r"(?m)^  [A-Z].*?  ", "", rest))
    assert sorted(listed) == main.list_commands(None)
    assert [name for name in listed if not re.search(f"(tiltyard |`){name}[ `\n]", MANUAL)] == []


def test_every_name_of_the_api_loads_and_is_in_the_manual():
    page = PAGES["python"].read_text("utf-8")
    for name in tiltyard.__all__:
        assert getattr(tiltyard, name) is not None
        assert re.search(rf"[`.]{name}\b", page), name
