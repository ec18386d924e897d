"""The Discord bot. Only `bot`, `running` and `wire` touch Discord; the rest runs in threads."""
