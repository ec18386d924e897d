"""Putting mistakes right. Each shows what it would do, and waits for its button."""

from collections.abc import Callable

from tiltyard.chat.actions import Reply, command, press
from tiltyard.chat.call import Call
from tiltyard.chat.messages import said, sentence
from tiltyard.host import GM, Host

_WHY = {"reason": "Why, for the public record"}
_WHEN = {"turn": "By default, the last one played"}


def _previewed(call: Call, use_case: Callable[..., object], *arguments: object) -> Reply:
    host = call.as_gm()
    preview = host.preview(lambda trial: use_case(trial, *arguments))
    draft = call.new_draft(host.view().stamp, [preview.head, use_case.__name__, arguments])
    buttons = [
        call.channel.button("Go ahead", "go_ahead", draft, colour="danger"),
        call.channel.button("Leave it", "leave_it", draft),
    ]
    return said(*preview.blocks(), rows=[buttons])


@press()
def go_ahead(call: Call, draft: str) -> Reply:
    host = call.as_gm()
    head, use_case, arguments = call.draft(draft)
    with host.transaction(head):
        getattr(host, use_case)(*arguments)
        call.drop_draft(draft)
    void = host.view(GM).problems.items()
    return said("It is done.", *(sentence(f"{name}'s order is void: {why}") for name, why in void))


@press()
def leave_it(call: Call, draft: str) -> Reply:
    call.draft(draft)
    call.drop_draft(draft)
    return said("Nothing was changed.")


@command("mend", {"turns": "How many", "reopen": "Call for new orders, with fresh dice", **_WHY})
def undo(call: Call, turns: int = 1, reopen: bool = False, reason: str = "") -> Reply:
    """Take back the last turn, or several."""
    return _previewed(call, Host.undo, turns, reopen, reason)


@command("mend", _WHY)
def last(call: Call, reason: str = "") -> Reply:
    """Take back the last thing done, such as a mend or the draw."""
    return _previewed(call, Host.undo_last, reason)


@command("mend", {"changes": "Such as Eye=3. Put a | between several.", **_WHY})
def sheet(call: Call, entrant: str, changes: str, reason: str) -> Reply:
    """Correct a sheet as it stands now."""
    return _previewed(call, Host.correct, entrant, [x.strip() for x in changes.split("|")], reason)


@command("mend", {"words": "The whole order, as it should have been", **_WHY, **_WHEN})
def order(call: Call, entrant: str, words: str, reason: str, turn: int | None = None) -> Reply:
    """Play a turn again with a mistyped order mended, and the same dice."""
    return _previewed(call, Host.correct_order, entrant, words, reason, turn)


@command("mend", _WHEN)
def rolls(call: Call, turn: int | None = None) -> Reply:
    """List a turn's rolls by number."""
    return said(call.as_gm().view(GM).rolls(turn))


@command("mend", {"number": "From /mend rolls", "faces": "What it should show", **_WHY, **_WHEN})
def roll(call: Call, number: int, faces: str, reason: str, turn: int | None = None) -> Reply:
    """Play a turn again with one roll changed."""
    return _previewed(call, Host.correct_roll, number, faces, reason, turn)


@command("mend", _WHY)
def result(call: Call, winner: str, loser: str, reason: str) -> Reply:
    """Award a match, or overrule one that was played."""
    return _previewed(call, Host.correct_result, winner, loser, reason)


@command("mend", _WHY)
def withdraw(call: Call, entrant: str, reason: str = "") -> Reply:
    """Take an entrant out of the tournament."""
    return _previewed(call, Host.withdraw, entrant, reason)
