"""What advice may know of a hosted tournament."""

from tiltyard.host.views.visible import Visible
from tiltyard.record.public import Public, habits_in


def public_of(view: Visible) -> Public:
    """The same for every viewer who may see odds, so that advice can be posted."""
    now = view.prospects()
    hidden = view.stock if view.settings.hide_stock else ()
    facts = (entry.facts for entry in view.entries() if not entry.undone)
    habits = habits_in(now.tournament, facts)
    return Public(now.tournament, now.under_way, hidden, habits, view.settings.allow_best)
