"""Reading a plan for a joust."""
