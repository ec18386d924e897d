"""When a turn is due."""
