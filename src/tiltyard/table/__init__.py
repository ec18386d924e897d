"""Live play with undo. The match and the tournament know no rule set and no terminal."""

from tiltyard.table.entries import (
    FINISH,
    Choice,
    Entry,
    Errand,
    Interval,
    Modifier,
    Pause,
    Setup,
    Wanted,
    read_entries,
)
from tiltyard.table.live import Live, LiveMatch
from tiltyard.table.tournament import LiveTournament

__all__ = [
    "FINISH",
    "Choice",
    "Entry",
    "Errand",
    "Interval",
    "Live",
    "LiveMatch",
    "LiveTournament",
    "Modifier",
    "Pause",
    "Setup",
    "Wanted",
    "read_entries",
]
