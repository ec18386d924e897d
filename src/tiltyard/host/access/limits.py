"""How much a stranger may ask of a host, by any front end."""

from tiltyard.engine import HouseRules
from tiltyard.errors import Refused

MAX_SHEET = 8_000  # characters
LONGEST_ADVISED = 20  # points in a fight


def one_sheet(text: str) -> str:
    if len(text) > MAX_SHEET:
        raise Refused(f"that is too long for a sheet; the limit is {MAX_SHEET:,} characters")
    return text


def too_long_to_advise(house: HouseRules) -> str:
    if any(name.endswith("_to_win") and goal > LONGEST_ADVISED for name, goal in house):
        return f"Advice here is for fights to {LONGEST_ADVISED} points at most."
    return ""
