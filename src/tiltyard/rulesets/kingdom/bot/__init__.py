"""The bot that trains, shops and dresses a knight between jousts."""
