"""The words that all rule sets share. The engine keeps them, to check a GM's lines against."""

from tiltyard.engine.wording import WORDING

__all__ = ["WORDING"]
