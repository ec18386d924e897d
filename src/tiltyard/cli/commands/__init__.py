"""The commands, a module to a topic."""
