"""How a player stands, beside the lines of their sheet."""

from tiltyard.host.views.visible import Visible
from tiltyard.host.views.wording import modifier_in_words


def condition(view: Visible, name: str) -> list[tuple[str, str]]:
    """Each a label and its words, such as a blessing or a modifier that waits for its roll."""
    tournament, hook = view.tournament, view.rules.hooks.get("condition")
    if not view.turn or view.champion or name not in tournament.remaining():
        return []
    waiting = (one for one in tournament.modifiers if one.entrant == name)
    return [
        *tournament.form.derived(tournament.sheets[name]),
        *(hook(tournament, name) if hook else ()),
        *(("From the GM", modifier_in_words(x, tournament.round_is, "your")) for x in waiting),
    ]
