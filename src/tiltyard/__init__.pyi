from .api.advice import Advice, Plan, advise, chance_with
from .api.counsel import Counsel, counsel, counsel_in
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
from .lab.best_build import BestBuilds, Build, best_build
from .lab.findings import Study
from .lab.forecast import Forecast, forecast, forecast_from
from .lab.pictures import picture
from .lab.study import study
from .lab.workers import Workers
from .render.bracket import bracket_png, bracket_svg
from .table import LiveMatch, LiveTournament, Setup
from .table.saves import load_table, save_table

__all__ = [
    "GM",
    "SPECTATOR",
    "Advice",
    "BestBuilds",
    "Build",
    "Counsel",
    "FieldOdds",
    "Forecast",
    "FreeRoll",
    "Host",
    "HostSettings",
    "LiveMatch",
    "LiveTournament",
    "MatchResult",
    "Odds",
    "Plan",
    "Refused",
    "Save",
    "Series",
    "Setup",
    "Stale",
    "Study",
    "TournamentResult",
    "Validation",
    "View",
    "Viewer",
    "Workers",
    "advise",
    "best_build",
    "bracket_png",
    "bracket_svg",
    "chance_with",
    "counsel",
    "counsel_in",
    "demo",
    "example_sheets",
    "field_odds",
    "forecast",
    "forecast_from",
    "house_rules",
    "load_table",
    "match",
    "new_save",
    "odds",
    "open_save",
    "picture",
    "play",
    "read_sheets",
    "roll",
    "save_table",
    "series",
    "study",
    "validate",
    "validate_text",
    "verify",
    "write_sheets",
]
