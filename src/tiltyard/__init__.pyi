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

__all__ = [
    "Advice",
    "FieldOdds",
    "FreeRoll",
    "MatchResult",
    "Odds",
    "Plan",
    "Refused",
    "Series",
    "TournamentResult",
    "Validation",
    "advise",
    "chance_with",
    "demo",
    "example_sheets",
    "field_odds",
    "house_rules",
    "match",
    "odds",
    "play",
    "read_sheets",
    "roll",
    "series",
    "validate",
    "validate_text",
    "write_sheets",
]
