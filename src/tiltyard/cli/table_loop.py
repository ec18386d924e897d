"""Live play on the command line. The dialogue goes to standard error, the result to output."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from tiltyard.cli.options import Command
from tiltyard.cli.output import complain, say, tell
from tiltyard.cli.table_input import Keyboard, Prompt
from tiltyard.errors import Refused
from tiltyard.text import tidy

if TYPE_CHECKING:
    from tiltyard.table import Live, Setup
    from tiltyard.table.console import Console

LEAVING = ("quit", "q", "exit")
_KEYS = "Ctrl-Z undo, % chance, ? help"


def table_options(command: Command) -> Command:
    """Adds --bot and --by-hand."""
    bot = click.option(
        "--bot",
        "bots",
        metavar="NAME",
        multiple=True,
        help="The program chooses for NAME, or for all. It always does for a stock opponent.",
    )
    by_hand = click.option(
        "--by-hand",
        metavar="NAME",
        multiple=True,
        help="NAME's dice are typed or pasted in; all is everyone who is not a bot.",
    )
    return bot(by_hand(command))


def setup_for(
    console: "Console",
    names: Sequence[str],
    bots: Sequence[str],
    by_hand: Sequence[str],
    seed: int | None,
) -> "Setup":
    from tiltyard.api.play import some_seed
    from tiltyard.names import Names
    from tiltyard.table import Setup

    def chosen(words: Sequence[str], everyone: Sequence[str]) -> list[str]:
        groups = (
            everyone if word == "all" else [Names("entrant", names).find(word, shortened=True)]
            for word in words
        )
        return [name for group in groups for name in group]

    machines = chosen(bots, names) + [name for name in names if console.is_stock(name)]
    people = [name for name in names if name not in machines]
    return Setup(tuple(machines), tuple(chosen(by_hand, people)), some_seed(seed))


def check_answers_can_be_read(file: str) -> None:
    if file == "-":
        raise click.UsageError("standard input is for the answers; give the sheets in a file")


def sit(
    live: "Live",
    console: "Console",
    keys: Keyboard,
    save: Callable[[], bool] = lambda: True,
    is_next: Callable[[str], bool] = lambda text: False,
    pasted: str = "",
) -> str:
    """Ask and tell until play is over, or the answers end.

    `save` is called after each answer, and is false if it has moved play elsewhere.
    Once play is over, a line for which `is_next` holds ends the sitting, and is returned.
    `pasted` is the first answer, if it came with the call for the match.
    """
    from tiltyard.dice import Roll
    from tiltyard.table import Choice
    from tiltyard.table.interpreter import Interpreter
    from tiltyard.table.prompts import question

    interpreter = Interpreter(live, console)
    say(live.blocks())
    # A person gets one more prompt at the end, as the last die may be mistyped like any other.
    while live.wanted or keys.is_person:
        wanted = live.wanted
        count = len(wanted.question.options) if isinstance(wanted, Choice) else 0
        secret = isinstance(wanted, Choice) and wanted.secret
        digits = "123456789"[count // 10 : count]  # those that begin no longer number
        hint = "r rolls, " * isinstance(wanted, Roll) + _KEYS
        prompt = Prompt(question(wanted), hint, interpreter.status(), secret, f"?%{digits}")
        replies = []
        refusal: Sequence[str] = ()
        try:
            text, pasted = pasted or keys.ask(prompt), ""
            if tidy(text).lower() in LEAVING or not (wanted or text.strip()):
                break
            if not wanted and is_next(text):
                return text
            for blocks in interpreter.hear(text):
                replies.append(blocks)
        except Refused as error:
            refusal = error.args
        except EOFError:
            break
        if not save():  # the answer was for another question, so nothing is said of it
            interpreter = Interpreter(live, console)
            continue
        for blocks in replies:
            say(blocks)
        if refusal:
            complain("error", refusal)
    return ""


def finish(live: "Live", format: str, dice: bool, *advice: str) -> None:
    """Print the result, unless it is on the screen already."""
    from tiltyard.table.prompts import question

    if live.wanted:
        asked = question(live.wanted)[-1]
        raise Refused(f"the input ended before play was over, at: {asked}", *advice)
    if format != "text" or not dice or not (sys.stdout.isatty() and sys.stderr.isatty()):
        tell(live.result(), format, dice, say_seed=False)
