"""The GM, up to the draw: making up the field."""

from collections.abc import Sequence

from discord import Attachment, Member, User

from tiltyard.chat.actions import Box, Reply, command, press
from tiltyard.chat.commands.players import sign_up_lines
from tiltyard.chat.messages import add_line, said, sentence, short_id
from tiltyard.chat.request import Request
from tiltyard.engine import Line
from tiltyard.errors import Refused, prefixed
from tiltyard.host import GM, Stale
from tiltyard.host.access.signups import MAX_REASON, SignUp, SignUps
from tiltyard.text import listing, plural


@command("gm", {"entrant": "Their name", "member": "Who gives their orders from now on"})
def player(request: Request, entrant: str, member: Member | User) -> Reply:
    """Say who plays an entrant who did not sign up here."""
    request.as_gm()
    if member.bot or not isinstance(member, Member):
        raise Refused("that is a bot, or not a member of this server")
    name = request.accounts.tie(str(member.id), entrant)
    return said(f"{member.display_name} plays {name}. The record says that you chose a player.")


@command("gm", {"sheets": "A file of any number", "as_written": "Admit those over the limits too"})
def enter(request: Request, sheets: Attachment, as_written: bool = False) -> Reply:
    """Enter sheets yourself."""
    names = request.as_gm().enter(request.text(), as_written).facts["names"]
    return said(f"Entered: {listing(names)}. Say who plays each with /gm player.")


@command("gm", {"count": "How many"})
def stock(request: Request, count: int) -> Reply:
    """Fill the field with stock opponents, whom the computer plays."""
    return said(f"Entered: {listing(request.as_gm().add_stock(count).facts['names'])}.")


# Sign-ups


def _waiting(request: Request) -> list[SignUp]:
    host = request.as_gm()
    return SignUps(host).waiting(host.view(GM))


def _id_of(waiting: Sequence[SignUp]) -> str:
    """A sheet that was changed since the GM saw it has another."""
    return short_id(*((one.link, one.name, one.sheet, one.remarks) for one in waiting))


def _as_seen(request: Request, count: str, seen: str) -> list[SignUp]:
    waiting = _waiting(request)[: int(count)]
    if _id_of(waiting) != seen:
        raise Stale("that is done already, or a sheet has changed; look again with /gm admit")
    return waiting


@command("gm")
def admit(request: Request) -> Reply:
    """Look at the sheets that wait, and admit them or send them back."""
    return review(request)


@press()
def review(request: Request, done: str = "") -> Reply:
    if not (waiting := _waiting(request)):
        return said(done, "No sheet waits.")
    first, button = (1, _id_of(waiting[:1])), request.channel.button
    buttons = [button("Admit", "let_in", *first, colour="success")]
    buttons.append(button("Send back", "send_back", *first, colour="danger"))
    if others := waiting[1:]:
        buttons.append(button(f"Admit all {len(waiting)}", "let_in", len(waiting), _id_of(waiting)))
    reply = said(
        done,
        *sign_up_lines(request.host.view(GM), waiting[0]),
        f"Also waiting: {listing(map(_in_brief, others))}." if others else "",
        *(Line("note", sentence(prefixed(x.name, remark))) for x in others for remark in x.remarks),
        rows=[buttons],
    )
    if account := request.accounts.sender_of(waiting[0]):
        add_line(reply, f"-# The sheet shown is from <@{account}>.")
    return reply


def _in_brief(waiting: SignUp) -> str:
    return waiting.name + f" (a change: {waiting.changes})" * bool(waiting.changes)


@press()
def let_in(request: Request, count: str, seen: str) -> Reply:
    with request.as_gm().transaction():
        names = [SignUps(request.host).admit(one.link) for one in _as_seen(request, count, seen)]
    return review(request, f"Admitted: {listing(names)}.")


@press(Box("Send the sheet back", "What its player should change", MAX_REASON))
def send_back(request: Request, count: str, seen: str) -> Reply:
    with request.as_gm().transaction():
        (one,) = _as_seen(request, count, seen)
        SignUps(request.host).decline(one.link, request.typed)
        request.channel.post(said(f"{one.name}'s sheet is sent back. /sheet tells its player why."))
    return review(request, f"Sent back: {one.name}.")


# The draw


@command("gm", {"seeded": "Keep the likeliest winners apart, by exact odds"}, slow=True)
def draw(request: Request, seeded: bool = False) -> Reply:
    """Close the entries, and open turn 1."""
    if not (waiting := _waiting(request)) or request.host.view().turn:
        return draw_now(request, str(seeded))
    buttons = [
        request.channel.button("Review", "review", colour="primary"),
        request.channel.button("Draw without them", "draw_now", seeded, colour="danger"),
    ]
    names = listing(one.name for one in waiting)
    return said(f"Not admitted yet: {plural(len(waiting), 'sheet')}, of {names}.", rows=[buttons])


@press()
def draw_now(request: Request, seeded: str) -> Reply:
    request.as_gm().draw(seeded=seeded == "True")
    return said("The draw is made.")
