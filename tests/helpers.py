"""What tests of every part share."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from tiltyard.bots import Bots, turn_orders
from tiltyard.cli import main
from tiltyard.engine.game import CloseDue, Game, Orders, OrdersDue, run
from tiltyard.engine.match import Match, Step

DATA = Path(__file__).parent / "data"


def cli(*arguments, input=None, code=0):
    """Run a command in this process, check its exit code, and return Click's result."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def cli_json(*arguments, code=0):
    return json.loads(cli(*arguments, "--format", "json", code=code).stdout)


def need(found, what):
    """Skip a test whose program is missing, but never in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def order_for(tournament, name):
    """A bot's order."""
    return turn_orders(tournament)(name)


def play_out(tournament, dice, luck):
    run(Game(tournament), Bots(luck), dice)


def play_turn(tournament, order_of, luck, dice):
    """One turn on these orders, with bots to choose within the matches."""
    bots, closed = Bots(luck), []

    def answer(due):
        if closed:
            return None
        if isinstance(due, OrdersDue):
            return Orders({one: order_of(one) for one in due.entrants})
        closed.extend([due] * isinstance(due, CloseDue))
        return bots(due)

    run(Game(tournament), answer, dice)


def opened(contest, dice):
    """A match after its opening."""
    match = Match.of(contest)
    match.apply(Step(match.pair, {}), dice)
    return match


def play_match(contest, choose, dice):
    """Its last position."""
    run(match := Match.of(contest), lambda due: due.answered_by(choose), dice)
    return match.position
