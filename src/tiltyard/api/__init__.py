"""The use cases that need no save: reading sheets, playing and odds."""
