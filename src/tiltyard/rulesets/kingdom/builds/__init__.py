"""Every legal build: searching them, and studying the game's balance by them."""
