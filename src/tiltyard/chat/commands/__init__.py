"""A module here adds its commands and buttons to `chat.actions` when it is imported."""

from tiltyard.chat.commands import everyone, field, mend, orders, players, tournaments, turns

__all__ = ["everyone", "field", "mend", "orders", "players", "tournaments", "turns"]
