"""Live play with undo, which knows no rule set and no terminal."""

from tiltyard.table.entries import (
    FINISH,
    Choice,
    Entry,
    Modifier,
    Pause,
    Setup,
    Wanted,
    read_entries,
)
from tiltyard.table.live import Live, LiveMatch

__all__ = [
    "FINISH",
    "Choice",
    "Entry",
    "Live",
    "LiveMatch",
    "Modifier",
    "Pause",
    "Setup",
    "Wanted",
    "read_entries",
]
