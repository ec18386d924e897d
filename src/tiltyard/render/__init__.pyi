from .formats import FORMATS, render, render_parts
from .herald import narrate

__all__ = ["FORMATS", "narrate", "render", "render_parts"]
