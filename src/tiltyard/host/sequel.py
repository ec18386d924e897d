"""The next tournament of a series."""

from collections.abc import Iterable
from typing import Any

from tiltyard.engine import Id
from tiltyard.engine.storing import dump_sheet
from tiltyard.errors import Refused
from tiltyard.host.host import Host
from tiltyard.host.save import Save, open_save
from tiltyard.record import acts
from tiltyard.record.state import State
from tiltyard.store import web_tables
from tiltyard.store.database import Database
from tiltyard.store.web_tables import Rows
from tiltyard.text import FilePath, fold, look_up


def sequel(
    host: Host,
    target: FilePath,
    *,
    name: str | None = None,
    carry: Iterable[str] = (),
    draw: bool = True,
    seeded: bool = False,
    seed: int | str | None = None,
) -> Save:
    """A new save with the same entrants, house rules, settings and links.

    `carry` names what they keep of this tournament, such as "training" or "wounds", or is "all".
    """
    with Database.creating(target) as database:
        new = add_sequel(Save(database), host, name, carry, seed)
        if draw:
            new.draw(seeded=seeded)
    return open_save(target)


def add_sequel(
    save: Save, host: Host, name: str | None, carry: Iterable[str], seed: int | str | None = None
) -> Host:
    """With entries open. If `save` is the host's own, the links move on from the old one."""
    state = host.log.state_after(host.version().number)
    tournament, found = state.tournament, host.log.entry(1).act
    assert isinstance(found, acts.Found)
    if not tournament.champion:
        raise Refused("the tournament is not over yet")
    kept, entered = _chosen(carry, tournament.carries, state.rules), _as_entered(host, state)
    field = [one for one in tournament.sheets if one not in tournament.withdrawn]
    sheets = [tournament.for_a_sequel(one, entered[one], kept) for one in field]
    bots = state.game.bots if state.is_night or not state.table else []
    stock = [state.name(one) for one in field if one in bots]
    champions = [*found.champions, (host.name, state.name(tournament.champion))]
    name = name or f"{champions[0][0][:90]} {len(champions) + 1}"
    with save.database.transaction():
        new = save.new(tournament.house, name, state.settings, seed, champions)
        entry = new.do(acts.Enter(sheets=list(map(dump_sheet, sheets)), stock=stock))
        _hand_on_links(host, new, dict(zip(field, entry.facts["ids"], strict=True)))
    return new


def _chosen(words: Iterable[str], known: tuple[str, ...], rules: str) -> set[str]:
    typed = [words] if isinstance(words, str) else list(words)
    if "all" in map(fold, typed):
        return set(known)
    if typed and not known:
        raise Refused(f"a {rules} tournament changes no sheet, so there is nothing to carry over")
    return {
        look_up("thing to carry over", word, known, {x[:-1]: x for x in known}) for word in typed
    }


def _as_entered(host: Host, state: State) -> dict[Id, Any]:
    """Each sheet as it stood at the draw, or as it came in later."""
    sheets = dict(host.log.state_after(state.drawn).tournament.sheets)
    for number in (one for one in state.trail if one > state.drawn):
        if state.tournament.sheets.keys() <= sheets.keys():
            break
        sheets = host.log.state_after(number).tournament.sheets | sheets
    return sheets


def _hand_on_links(old: Host, new: Host, ids: dict[Id, Id]) -> None:
    """And Discord accounts. In one save a link opens only one tournament."""
    theirs, ours = (Rows(one.repository.database, web_tables.links) for one in (old, new))
    same_save = old.repository.database is new.repository.database
    for link in theirs.all():
        if link.role == "owner" and not same_save:
            ours.add(digest=link.digest, role=link.role)
        elif link.tournament == old.id and (link.role == "gm" or link.entrant in ids):
            ours.drop(digest=link.digest)
            entrant = ids.get(link.entrant)
            ours.add(digest=link.digest, role=link.role, tournament=new.id, entrant=entrant)
    theirs, ours = (Rows(one.repository.database, web_tables.accounts) for one in (old, new))
    for tie in theirs.all(tournament=old.id):
        if tie.entrant in ids:
            ours.add(
                **tie._asdict() | {"tournament": new.id, "entrant": ids[tie.entrant], "link": None}
            )
