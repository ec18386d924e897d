"""The GM's corrections: of sheets, by modifiers, and of turns that were played."""
