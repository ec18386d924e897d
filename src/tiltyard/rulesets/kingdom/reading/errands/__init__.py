"""Reading a rest day's action and trades, and the readying of gear for a joust."""
