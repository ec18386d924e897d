"""Reading orders as players write them, for any game: markup, words, remarks and grammars."""
