"""The one reader of sheets, for every rule set."""

from tiltyard.sheets.builder import Box, Builder, Section, Values
from tiltyard.sheets.draft import Draft
from tiltyard.sheets.fields import Field, choice, number, yes_or_no
from tiltyard.sheets.form import MAX_SHEETS, Form, Imported, Sheet
from tiltyard.sheets.reader import (
    SheetReport,
    check_sheets,
    check_values,
    draft_of,
    likeness,
)

__all__ = [
    "MAX_SHEETS",
    "Box",
    "Builder",
    "Draft",
    "Field",
    "Form",
    "Imported",
    "Section",
    "Sheet",
    "SheetReport",
    "Values",
    "check_sheets",
    "check_values",
    "choice",
    "draft_of",
    "likeness",
    "number",
    "yes_or_no",
]
