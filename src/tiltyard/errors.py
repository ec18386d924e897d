"""The one kind of error that users are meant to see."""


class Refused(Exception):
    """The input can't be used. Each argument names a cause and, where it can, the fix."""

    def __str__(self) -> str:
        return "\n".join(self.args)
