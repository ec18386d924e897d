"""How the GM runs a hosted tournament."""

from typing import Any, Literal

import pydantic

from tiltyard.engine import Settings, switch
from tiltyard.errors import Refused
from tiltyard.text import look_up

Dialect = Literal[
    "text", "markdown", "discord", "bbcode", "smf", "phpbb", "xenforo", "wiki", "mush"
]


class HostSettings(Settings):
    """How the GM runs things. These may change at any time, and an undo leaves them be."""

    pace: Literal["match", "choice"] = switch(
        "match", "A turn plays whole matches on the players' plans, or stops at each choice."
    )
    allow_best: bool = switch(True, "Players may order `best`, and have the solver choose.")
    show_odds: bool = switch(False, "Players and spectators see the odds while play goes on.")
    hide_stock: bool = switch(False, "Only the GM sees stock opponents' sheets until the end.")
    dialect: Dialect = switch("text", "The format of posts, when no other is asked for.")

    @pydantic.model_serializer(mode="wrap")
    def _stored(self, dump: pydantic.SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A dialect is written only once it is chosen, so that older records read as they did."""
        return {name: x for name, x in dump(self).items() if (name, x) != ("dialect", "text")}

    def changed(self, **changes: Any) -> "HostSettings":
        named = {look_up("setting", name, dict(self)): value for name, value in changes.items()}
        try:
            return HostSettings(**dict(self) | named)
        except pydantic.ValidationError as error:
            raise Refused(*(f"{one['loc'][0]}: {one['msg']}" for one in error.errors())) from None
