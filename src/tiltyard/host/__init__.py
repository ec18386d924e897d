"""Hosting a tournament over weeks: the use cases, and the filter on what each viewer sees."""

from tiltyard.host.host import Host
from tiltyard.host.ordering import Receipt
from tiltyard.host.orders.open_turn import AS_USUAL, Stale
from tiltyard.host.save import Save, is_save, new_save, open_save
from tiltyard.host.sequel import sequel
from tiltyard.host.views.preview import Preview
from tiltyard.host.views.replay import Replay
from tiltyard.host.views.view import View
from tiltyard.host.views.visible import GM, SPECTATOR, Prospects, Viewer
from tiltyard.record.acts import Change
from tiltyard.record.entry import Entry
from tiltyard.record.settings import HostSettings
from tiltyard.record.verifier import Verified, verify
from tiltyard.store.backup import backup, restore

__all__ = [
    "AS_USUAL",
    "GM",
    "SPECTATOR",
    "Change",
    "Entry",
    "Host",
    "HostSettings",
    "Preview",
    "Prospects",
    "Receipt",
    "Replay",
    "Save",
    "Stale",
    "Verified",
    "View",
    "Viewer",
    "backup",
    "is_save",
    "new_save",
    "open_save",
    "restore",
    "sequel",
    "verify",
]
