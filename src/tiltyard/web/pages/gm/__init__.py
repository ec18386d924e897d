"""The GM's pages. Each module adds its own to the one blueprint."""

from tiltyard.web.pages.gm import afterwards, desk, invent, mend, players, settings
from tiltyard.web.pages.gm.frame import pages

__all__ = ["afterwards", "desk", "invent", "mend", "pages", "players", "settings"]
