"""Putting mistakes right. Each shows what it would do, and waits for its button."""

from collections.abc import Callable

from tiltyard.chat.actions import Reply, command, press
from tiltyard.chat.messages import said, sentence
from tiltyard.chat.request import Request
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
    return said(*preview.blocks(), rows=[buttons])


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
    return _previewed(
        request, Host.correct, entrant, [x.strip() for x in changes.split("|")], reason
    )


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
