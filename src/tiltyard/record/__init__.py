"""The one log: acts, what each does, and the sealed entries. It knows no database."""
