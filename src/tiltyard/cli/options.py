"""Options that several commands share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from tiltyard.cli.inputs import read_input
from tiltyard.cli.output import complain

if TYPE_CHECKING:
    from tiltyard.api.sheets import Validation
    from tiltyard.engine import HouseRules

Command = Callable[..., None]

DIALECTS = ("text", "markdown", "discord", "bbcode", "smf", "phpbb", "xenforo", "wiki", "mush")
STORY_FORMATS = (*DIALECTS, "json")


def format_option(*formats: str) -> Callable[[Command], Command]:
    choices = click.Choice(formats or STORY_FORMATS, case_sensitive=False)
    default = "text" if formats else "text; for a hosted post, the tournament's dialect"
    return click.option("--format", type=choices, default="text", help=f"[default: {default}]")


seed_option = click.option("--seed", type=int, help="The same seed gives the same dice.")
no_dice_option = click.option("--no-dice", is_flag=True, help="Leave the rolls out of the story.")


@dataclass(frozen=True)
class Reading:
    """How the user wants sheets read."""

    rules: str | None
    house_rules: str | None
    settings: tuple[str, ...]
    event: str | None
    field: str | None
    lenient: bool

    @property
    def changes_rules(self) -> bool:
        return any((self.house_rules, self.settings, self.event, self.field))

    def house(self, rules: str) -> "HouseRules":
        from tiltyard.api.sheets import house_rules
        from tiltyard.engine.house import read_settings

        house = house_rules(rules, self.house_rules)
        own = {"event": self.event, "field": self.field}
        return house.changed(read_settings(self.settings, own))

    def check_text(self, text: str) -> "Validation":
        from tiltyard import rulesets
        from tiltyard.api.sheets import validate_text

        house = self.house(self.rules or rulesets.detect(text).name)
        return validate_text(text, house_rules=house, lenient=self.lenient)

    def read(self, path: str, names: Sequence[str] = ()) -> "Validation":
        return self.read_text(read_input(path), names)

    def read_text(self, text: str, names: Sequence[str] = ()) -> "Validation":
        """The sheets, or the named ones. Prints their warnings and refuses their errors."""
        checked = self.check_text(text)
        checked = checked.only(names) if names else checked
        complain("warning", checked.warnings)
        checked.sheets()
        return checked


def _known_rules(
    context: click.Context, parameter: click.Parameter, name: str | None
) -> str | None:
    if name is None:
        return None
    from tiltyard import rulesets

    return str(click.Choice(rulesets.names(), case_sensitive=False)(name, parameter, context))


def reading_options(command: Command) -> Command:
    """Adds the options of `Reading`, and hands the command one as `reading`."""

    @click.option(
        "--rules",
        metavar="NAME",
        callback=_known_rules,
        help="kingdom, pendragon, spearfall or your own. By default the sheets' fields tell.",
    )
    @click.option("--house-rules", metavar="FILE", help="A TOML file; see the house-rules command.")
    @click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="One house rule.")
    @click.option(
        "--event", help="For Pendragon: joust, duel, archery, falconry, performance, melee."
    )
    @click.option(
        "--field",
        type=click.Choice(("knockout", "round-robin", "gauntlet")),
        callback=lambda context, parameter, name: name and name.replace("-", " "),
        help="How a tournament is paired.",
    )
    @click.option("--lenient", is_flag=True, help="Admit sheets that are over the limits.")
    @wraps(command)
    def with_reading(**options: Any) -> None:
        reading = Reading(*(options.pop(one.name) for one in fields(Reading)))
        command(reading=reading, **options)

    return with_reading
