"""The GM's pages. Each module adds its own to the one blueprint."""

from tiltyard.web.pages.gm import desk, mend, players, settings
from tiltyard.web.pages.gm.frame import pages

__all__ = ["desk", "mend", "pages", "players", "settings"]
