"""How the GM runs a hosted tournament."""

from typing import Any, Literal

import pydantic

from tiltyard.engine import Settings, switch
from tiltyard.errors import Refused
from tiltyard.text import look_up


class HostSettings(Settings):
    """How the GM runs things. These may change at any time, and an undo leaves them be."""

    pace: Literal["match", "choice"] = switch(
        "match", "A turn plays whole matches on the players' plans, or stops at each choice."
    )
    allow_best: bool = switch(True, "Players may order `best`, and have the solver choose.")
    show_odds: bool = switch(False, "Players and spectators see the odds while play goes on.")
    hide_stock: bool = switch(False, "Only the GM sees stock opponents' sheets until the end.")

    def changed(self, **changes: Any) -> "HostSettings":
        named = {look_up("setting", name, dict(self)): value for name, value in changes.items()}
        try:
            return HostSettings(**dict(self) | named)
        except pydantic.ValidationError as error:
            raise Refused(*(f"{one['loc'][0]}: {one['msg']}" for one in error.errors())) from None
