"""Mends and rulings. Each shows what it would do, and waits for its button."""

from collections.abc import Callable

from discord import Attachment

from tiltyard.chat.actions import Reply, command, press
from tiltyard.chat.commands.tournaments import HOUSE_RULES
from tiltyard.chat.messages import said, sentence
from tiltyard.chat.request import Request, several
from tiltyard.engine import Line
from tiltyard.errors import Refused
from tiltyard.host import GM, Host

_WHY = {"reason": "Why, for the public record"}
_WHEN = {"turn": "By default, the last one played"}


def _previewed(request: Request, use_case: Callable[..., object], *arguments: object) -> Reply:
    host = request.as_gm()
    preview = host.preview(lambda trial: use_case(trial, *arguments))
    draft = request.new_draft(host.view().stamp, [preview.head, use_case.__name__, arguments])
    buttons = [
        request.channel.button("Go ahead", "go_ahead", draft, colour="danger"),
        request.channel.button("Leave it", "leave_it", draft),
    ]
    blocks = preview.blocks(briefly=True)
    return said(Line("highlight", "A preview. Nothing is done yet."), *blocks, rows=[buttons])


@press()
def go_ahead(request: Request, draft: str) -> Reply:
    host = request.as_gm()
    head, use_case, arguments = request.draft(draft)
    with host.transaction(head):
        getattr(host, use_case)(*arguments)
        request.drop_draft(draft)
    void = host.view(GM).problems.items()
    return said("It is done.", *(sentence(f"{name}'s order is void: {why}") for name, why in void))


@press()
def leave_it(request: Request, draft: str) -> Reply:
    request.draft(draft)
    request.drop_draft(draft)
    return said("Nothing was changed.")


@command("mend", {"turns": "How many", "reopen": "Call for new orders, with fresh dice", **_WHY})
def undo(request: Request, turns: int = 1, reopen: bool = False, reason: str = "") -> Reply:
    """Take back the last turn, or several."""
    return _previewed(request, Host.undo, turns, reopen, reason)


@command("mend", _WHY)
def last(request: Request, reason: str = "") -> Reply:
    """Take back the last thing done, such as a mend or the draw."""
    return _previewed(request, Host.undo_last, reason)


@command("mend", {"changes": "Such as Eye=3. Put a | between several.", **_WHY})
def sheet(request: Request, entrant: str, changes: str, reason: str) -> Reply:
    """Correct a sheet as it stands now."""
    return _previewed(request, Host.correct, entrant, several(changes), reason)


@command("mend", {"words": "The whole order, as it should have been", **_WHY, **_WHEN})
def order(
    request: Request, entrant: str, words: str, reason: str, turn: int | None = None
) -> Reply:
    """Play a turn again with a mistyped order mended, and the same dice."""
    return _previewed(request, Host.correct_order, entrant, words, reason, turn)


@command("mend", _WHEN)
def rolls(request: Request, turn: int | None = None) -> Reply:
    """List a turn's rolls by number."""
    return said(request.as_gm().view(GM).rolls(turn))


@command("mend", {"number": "From /mend rolls", "faces": "What it should show", **_WHY, **_WHEN})
def roll(request: Request, number: int, faces: str, reason: str, turn: int | None = None) -> Reply:
    """Play a turn again with one roll changed."""
    return _previewed(request, Host.correct_roll, number, faces, reason, turn)


@command("mend", _WHY)
def result(request: Request, winner: str, loser: str, reason: str) -> Reply:
    """Award a match, or overrule one that was played."""
    return _previewed(request, Host.correct_result, winner, loser, reason)


@command("mend", _WHY)
def withdraw(request: Request, entrant: str, reason: str = "") -> Reply:
    """Take an entrant out of the tournament."""
    return _previewed(request, Host.withdraw, entrant, reason)


@command("mend", {"sheet": "The newcomer's", "stock": "Or a stock opponent's name", **_WHY})
def substitute(
    request: Request,
    entrant: str,
    sheet: Attachment | None = None,
    stock: str = "",
    reason: str = "",
) -> Reply:
    """Give an entrant's place to a newcomer. Then say who plays them with /gm player."""
    request.as_gm()
    if bool(sheet) == bool(stock):
        raise Refused("attach the newcomer's sheet, or name a stock opponent")
    return _previewed(request, Host.substitute, entrant, stock or request.text() + "\n", reason)


# Rulings


@command("gm", {"wounds": "By default all of them, and any poison", **_WHY})
def heal(request: Request, entrant: str, reason: str, wounds: int | None = None) -> Reply:
    """Heal an entrant."""
    return _previewed(request, Host.heal, entrant, reason, wounds)


@command("gm", {"prize": "Such as 200 ducats, 50 Glory, or Lucky Spur: +1 Eye", **_WHY})
def give(request: Request, entrant: str, prize: str, reason: str) -> Reply:
    """Give a prize."""
    return _previewed(request, Host.give, entrant, prize, reason)


@command(
    "gm",
    {
        "entrant": "An entrant, a team or everyone",
        "roll": "As the posts name it, such as to hit",
        "amount": "Such as 2 or -1",
        "whole_match": "For each such roll in a match",
        "rounds": "For so many rounds, or days in Kingdom",
        **_WHY,
    },
)
def modify(
    request: Request,
    entrant: str,
    roll: str,
    amount: int,
    reason: str,
    whole_match: bool = False,
    rounds: int | None = None,
) -> Reply:
    """Put a modifier on the next roll of one kind."""
    return _previewed(request, Host.modify, entrant, roll, amount, reason, whole_match, rounds)


@command("gm", {"name": "One of the game's events", **_WHY})
def event(request: Request, name: str, reason: str) -> Reply:
    """Start an event today."""
    return _previewed(request, Host.event, name, reason)


@command("gm", {**HOUSE_RULES, **_WHY})
def amend(
    request: Request, reason: str, rules: str = "", rules_file: Attachment | None = None
) -> Reply:
    """Change house rules from now on."""
    request.as_gm()
    return _previewed(request, Host.amend, request.house_changes(rules), reason)
