from .api.advice import Advice, Plan, advise, chance_with
from .api.odds import FieldOdds, Odds, field_odds, odds
from .api.play import MatchResult, Series, TournamentResult, demo, match, play, series
from .api.sheets import (
    Validation,
    example_sheets,
    house_rules,
    read_sheets,
    validate,
    validate_text,
    write_sheets,
)
from .dice.notation import FreeRoll, roll
from .errors import Refused
from .host import (
    GM,
    SPECTATOR,
    Host,
    HostSettings,
    Save,
    Stale,
    View,
    Viewer,
    new_save,
    open_save,
    verify,
)
from .render.bracket import bracket_png, bracket_svg

__all__ = [
    "GM",
    "SPECTATOR",
    "Advice",
    "FieldOdds",
    "FreeRoll",
    "Host",
    "HostSettings",
    "MatchResult",
    "Odds",
    "Plan",
    "Refused",
    "Save",
    "Series",
    "Stale",
    "TournamentResult",
    "Validation",
    "View",
    "Viewer",
    "advise",
    "bracket_png",
    "bracket_svg",
    "chance_with",
    "demo",
    "example_sheets",
    "field_odds",
    "house_rules",
    "match",
    "new_save",
    "odds",
    "open_save",
    "play",
    "read_sheets",
    "roll",
    "series",
    "validate",
    "validate_text",
    "verify",
    "write_sheets",
]
