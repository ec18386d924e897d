"""The one reader of sheets, for every rule set."""

from tiltyard.sheets.form import Draft, Field, Form, Sheet, choice, number, yes_or_no
from tiltyard.sheets.reader import MAX_SHEETS, SheetReport, check_sheets, likeness

__all__ = [
    "MAX_SHEETS",
    "Draft",
    "Field",
    "Form",
    "Sheet",
    "SheetReport",
    "check_sheets",
    "choice",
    "likeness",
    "number",
    "yes_or_no",
]
