from .api.advice import advise, counsel_in
from .api.odds import FieldOdds, Odds, field_odds, odds
from .api.order_advice import OrderAdvice, Plan
from .api.order_search import chance_with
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
    Preview,
    Save,
    Stale,
    View,
    Viewer,
    backup,
    new_save,
    open_save,
    restore,
    sequel,
    verify,
)
from .lab.best_build import best_build
from .lab.forecast import Forecast, forecast, forecast_from
from .lab.pictures import picture
from .lab.study import Study, study
from .lab.workers import Workers
from .render.bracket import bracket_png, bracket_svg
from .rulesets.kingdom.advice import counsel
from .rulesets.kingdom.builds.best import BestBuilds, Build
from .rulesets.kingdom.counsel import Counsel
from .rulesets.spearfall.advice import Advice
from .table import LiveMatch, LiveTournament, Setup
from .table.saves import load_table, save_table
from .web.chronicle import chronicle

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
    "OrderAdvice",
    "Plan",
    "Preview",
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
    "backup",
    "best_build",
    "bracket_png",
    "bracket_svg",
    "chance_with",
    "chronicle",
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
    "restore",
    "roll",
    "save_table",
    "sequel",
    "series",
    "study",
    "validate",
    "validate_text",
    "verify",
    "write_sheets",
]
