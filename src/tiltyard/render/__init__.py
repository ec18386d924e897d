"""From events to a story, and from a story to text in each format."""

from tiltyard.render.formats import FORMATS, render, render_parts
from tiltyard.render.herald import narrate

__all__ = ["FORMATS", "narrate", "render", "render_parts"]
