"""Commands for what a GM makes up in mid-game. The public record shows each."""

from typing import TYPE_CHECKING

import click

from tiltyard.cli.group import main
from tiltyard.cli.hosting import Act, needed_reason_option, on_a_save, previewed
from tiltyard.cli.inputs import read_input

if TYPE_CHECKING:
    from tiltyard.host import Entry, Host


@main.command()
@on_a_save
@click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="One house rule.")
@click.option("--house-rules", metavar="FILE", help="A TOML file of the rules that change.")
@needed_reason_option
@previewed
def amend(settings: tuple[str, ...], house_rules: str | None, reason: str) -> Act:
    """Change house rules from now on.

    What was played keeps the rules that it was played under.
    """
    from tiltyard.engine.house import read_settings
    from tiltyard.host.corrections.inventions import changes_in

    if not settings and not house_rules:
        raise click.UsageError("give --set or --house-rules")
    changes = read_settings(settings)

    def act(host: "Host") -> "Entry":
        return host.amend(
            host.view().house.changed(changes_in(house_rules)).changed(changes), reason
        )

    return act


@main.command()
@on_a_save
@click.argument("words", metavar="NAME", nargs=-1, required=True)
@needed_reason_option
@previewed
def event(words: tuple[str, ...], reason: str) -> Act:
    """Kingdom: start an event today."""
    return lambda host: host.event(" ".join(words), reason)


@main.command()
@on_a_save
@click.argument("name")
@click.argument("words", metavar="PRIZE", nargs=-1, required=True)
@needed_reason_option
@previewed
def give(name: str, words: tuple[str, ...], reason: str) -> Act:
    """Give an entrant a prize, or an item made for them.

    Such as "200 ducats", "Teak lance", "Lucky Spur: +1 Eye" or "50 Glory".
    """
    return lambda host: host.give(name, " ".join(words), reason)


@main.command()
@on_a_save
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@previewed
def note(words: tuple[str, ...]) -> Act:
    """Put your own prose into the next post.

    With "-" for TEXT it reads what you paste.
    """
    text = read_input("-") if words == ("-",) else " ".join(words)
    return lambda host: host.note(text)
