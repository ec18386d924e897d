"""Live play with undo. The match and the tournament know no rule set and no terminal."""

from tiltyard.table.entries import (
    FINISH,
    Choice,
    Interval,
    Modifier,
    OrderWanted,
    Pause,
    Setup,
    Typed,
    Wanted,
    read_entries,
)
from tiltyard.table.live import Live, LiveMatch, LiveTournament

__all__ = [
    "FINISH",
    "Choice",
    "Interval",
    "Live",
    "LiveMatch",
    "LiveTournament",
    "Modifier",
    "OrderWanted",
    "Pause",
    "Setup",
    "Typed",
    "Wanted",
    "read_entries",
]
