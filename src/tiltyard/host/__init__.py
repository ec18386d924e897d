"""Hosting a tournament over weeks: the use cases, and the filter on what each viewer sees."""

from tiltyard.host.hosting import Host, Receipt
from tiltyard.host.orders import AS_USUAL, Stale
from tiltyard.host.record import Entry
from tiltyard.host.replay import Replay
from tiltyard.host.save import Save, is_save, new_save, open_save
from tiltyard.host.state import HostSettings
from tiltyard.host.verifier import Verified, verify
from tiltyard.host.view import GM, SPECTATOR, Prospects, View, Viewer

__all__ = [
    "AS_USUAL",
    "GM",
    "SPECTATOR",
    "Entry",
    "Host",
    "HostSettings",
    "Prospects",
    "Receipt",
    "Replay",
    "Save",
    "Stale",
    "Verified",
    "View",
    "Viewer",
    "is_save",
    "new_save",
    "open_save",
    "verify",
]
