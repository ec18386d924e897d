"""Pendragon's events, the terms of a match, and every number that a GM may change."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from tiltyard.engine import HouseRules, Settings, switch
from tiltyard.text import look_up, tidy

EventName = Literal["joust", "duel", "archery", "falconry", "performance", "melee"]
COMBATS = ("joust", "duel", "melee")


def _as_list(value: Any) -> Any:
    """One award needs no brackets, and an empty setting is an empty list."""
    return [one for one in (value if isinstance(value, list | tuple) else [value]) if one != ""]


def read_event(word: Any) -> str:
    others = {"grand melee": "melee", "jousting": "joust", "duelling": "duel", "dueling": "duel"}
    return look_up("event", str(word), get_args(EventName), others)


Award = Annotated[int, Field(ge=0, le=1_000_000)]
Awards = Annotated[tuple[Award, ...], Field(max_length=256), BeforeValidator(_as_list)]
Programme = Annotated[
    tuple[Annotated[EventName, BeforeValidator(read_event)], ...],
    Field(max_length=12),
    BeforeValidator(_as_list),
]
Theme = Annotated[str, Field(max_length=200), BeforeValidator(lambda text: tidy(str(text)))]


class Glory(Settings):
    joust: Awards = ()
    duel: Awards = ()
    archery: Awards = ()
    falconry: Awards = ()
    performance: Awards = ()
    melee: Awards = ()


class House(HouseRules):
    rules = "pendragon"

    event: EventName = switch("joust", "What is contested.")
    programme: Programme = switch((), "Events that a tournament holds in turn, in place of event.")
    wounds_carry_over: bool = switch(True, "Wounds stay from match to match until healed.")
    glory: Glory = switch({}, "Glory for each event's first place, second place and so on.")

    armour: int = switch(12, "Armour of a sheet that gives none.", 0, 100)
    shield: int = switch(6, "Shield of a sheet that gives none.", 0, 100)
    supernatural: int = switch(0, "Supernatural bonus of a sheet that gives none.", 0, 100)
    damage_divisor: int = switch(6, "A sheet without DR has SIZ + STR divided by this.", 4, 100)
    damage_die: int = switch(6, "Sides of the dice for damage and falls.", 2, 12)
    critical_multiplier: int = switch(2, "A critical multiplies the damage dice by this.", 1, 4)
    outright_multiplier: int = switch(2, "Damage of SIZ times this fells with no check.", 1, 10)
    unconscious_divisor: int = switch(4, "Unconscious below hit points divided by this.", 1, 100)

    three_blows: bool = switch(False, "A joust is also won by striking enough blows.")
    blows_to_win: int = switch(3, "How many blows that takes.", 1, 5)
    lance_dice: int = switch(6, "Damage dice of a lance.", 1, 50)
    fall_dice: int = switch(1, "Damage dice of a fall from the saddle.", 0, 10)
    lances: int = switch(3, "Lances that one knight breaks before both go on foot.", 1, 5)

    sharp: bool = switch(False, "A duel or melee is fought with sharp weapons, not rebated ones.")
    strikes_to_win: int = switch(3, "Strikes that win a duel.", 1, 10)
    first_knockdown: bool = switch(False, "A duel goes to the first knockdown, not by strikes.")
    rebated_divisor: int = switch(2, "A rebated weapon divides a wound by this.", 1, 10)
    pulled_divisor: int = switch(2, "A pulled blow divides a wound by this.", 1, 10)
    press_bonus: int = switch(5, "What pressing a downed fighter adds to one's skill.", 0, 40)
    press_penalty: int = switch(5, "What it takes from the downed fighter's.", 0, 40)
    swords: tuple[str, ...] = switch(("Sword",), "Weapons that don't break, and break the others.")

    archery_to_win: int = switch(3, "The score that wins at archery.", 1, 20)
    archery_counts: Literal["rounds won", "every success"] = switch(
        "rounds won", "What scores at archery. Level scores shoot on."
    )
    falconry_to_win: int = switch(1, "Rounds that win at falconry.", 1, 20)
    long_falconry: bool = switch(False, "Flush prey, loose the bird, and let it hunt.")
    bird: int = switch(15, "Hunting of a bird whose falconer's sheet gives none.", 0, 100)
    common_prey: int = switch(10, "Avoidance of common prey.", 0, 100)
    fine_prey: int = switch(15, "Avoidance of fine prey.", 0, 100)
    performance_skill: Literal["Singing", "Play", "Orate", "Compose"] = switch(
        "Singing", "The skill that both performers use."
    )
    theme: Theme = switch("", "The judges' theme for a performance.")
    pieces: int = switch(1, "Pieces in a performance, an odd number. The majority wins.", 1, 25)

    @property
    def events(self) -> tuple[EventName, ...]:
        """What a tournament holds."""
        return self.programme or (self.event,)

    @field_validator("event", "archery_counts", "performance_skill", mode="before")
    @classmethod
    def _loosely_spelt(cls, word: Any, info: ValidationInfo) -> str:
        name = str(info.field_name)
        if name == "event":
            return read_event(word)
        return look_up(name, str(word), get_args(cls.model_fields[name].annotation))

    @field_validator("pieces")
    @classmethod
    def _odd(cls, pieces: int) -> int:
        if pieces % 2 == 0:
            raise ValueError("should be odd, so that there is a majority")
        return pieces
