"""What tests of every part share."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from tiltyard.cli import main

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
