"""What anyone in the server may ask."""

from tiltyard.api.odds import Odds, percent
from tiltyard.chat.actions import Reply, command, press
from tiltyard.chat.messages import Message, said
from tiltyard.chat.request import Request
from tiltyard.dice import notation
from tiltyard.engine import Pair, Table
from tiltyard.errors import Refused, Remedy
from tiltyard.host import GM, SPECTATOR
from tiltyard.names import Names
from tiltyard.render.bracket import bracket_png
from tiltyard.render.chat import LARGEST_FILE


@command(public=True, slow=True)
def bracket(request: Request) -> Reply:
    """Show the bracket as a picture."""
    view = request.host.view()
    if not view.turn:
        raise Refused("the draw is not made yet", remedy=Remedy.DRAW)
    title = said(f"{view.name}: {view.stage}")[0].text
    return [Message(title, file=("bracket.png", bracket_png(view.tournament, view.name)))]


@command(public=True)
def standings(request: Request) -> Reply:
    """Show how the tournament stands, and who owes orders."""
    return said(*request.host.view().status())


@command(described={"entrant": "Name two, or none for this turn's matches"}, slow=True)
def odds(request: Request, entrant: str = "", against: str = "") -> Reply:
    """Exact chances from the public sheets, if the GM allows them."""
    view = request.host.view(GM if request.runs(request.channel) else SPECTATOR)
    now = view.prospects()
    pairs: list[Pair] = list(now.tournament.pairs)
    if entrant or against:
        find = Names("entrant", view.ids).find
        if not (entrant and against) or find(entrant) == find(against):
            raise Refused("name two different entrants, or none")
        pairs = [(find(entrant), find(against))]
        pairs = [pair for pair in now.under_way if {*pair} == {*pairs[0]}] or pairs
    if not pairs:
        raise Refused("this turn has no match; name two entrants")
    if not (pairs := [pair for pair in pairs if {*pair}.isdisjoint(view.hidden)]):
        raise Refused("the GM keeps stock opponents' sheets hidden, and odds would give them away")
    wins = {x: Odds(now.tournament.contest(x), now.under_way.get(x)).win for x in pairs}
    rows = tuple(
        (" v ".join(x), f"{percent(win)} to {percent(1 - win)}") for x, win in wins.items()
    )
    return said(Table("Chances", ("Match", "Chances"), rows))


@command(slow=True)
@press()
def record(request: Request) -> Reply:
    """Get the public record, with which anyone can check the dice."""
    view = request.host.view()
    if len(data := "".join(view.export_text()).encode()) > LARGEST_FILE:
        raise Refused("the record is too large for Discord; ask the GM to export it")
    reply = said("Whoever has Tiltyard can check this with: tiltyard verify record.json")
    reply[0].file = ("record.json", data)
    return reply


@command(described={"dice": "Such as 6d6 or 2d20kh1+5, with any label"}, public=True)
def roll(request: Request, dice: str) -> Reply:
    """Roll dice for all to see. They are no part of the record."""
    return said(str(notation.roll(dice)))
