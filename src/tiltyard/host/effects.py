"""What each act does. Hosting and `verify` both come here, so they can't disagree."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tiltyard import rulesets
from tiltyard.dice import Event, Roller, seeded
from tiltyard.engine import match
from tiltyard.errors import Refused
from tiltyard.host import acts
from tiltyard.host.dice import HostDice, Typed
from tiltyard.host.state import Json, Lasting, State, UnderWay
from tiltyard.host.turn import RULING, Play


@dataclass
class Outcome:
    state: State
    turn: int  # in which the act was done
    stage: str
    events: list[Event] = field(default_factory=list)
    facts: Json = field(default_factory=dict)
    secrets: Json = field(default_factory=dict)


def founded(act: acts.Found) -> Outcome:
    state = State(
        tournament=rulesets.get(act.rules).load({"house": act.house, "sheets": {}}),
        rules=act.rules,
        commitment=act.commitment,
        guessable=act.guessable,
        lasting=Lasting(settings=act.settings),
        head=1,
    )
    return Outcome(state, 0, state.stage)


def apply(
    state: State,
    act: acts.Act,
    seed: str,
    state_after: Callable[[int], State],
    typed: Typed | None = None,
) -> Outcome:
    """Do an act, which uses `state` up. Without `typed` it is being replayed from a record."""
    if act.can_undo and state.tournament.champion:
        raise Refused("the tournament is over; undo its last turn to change anything")
    state.head += 1
    outcome = Outcome(state, state.turn, state.stage)
    salts, by_hand = getattr(act, "salts", {}), getattr(act, "by_hand", [])
    source = HostDice(seed, state, salts, by_hand, typed or Typed())
    dice = Roller(source)
    match act:
        case acts.Configure():
            state.lasting.settings = act.settings
        case acts.Note():
            pass
        case acts.Unseal():
            state.lasting.opened = state.stamp
        case acts.Enter():
            outcome.facts = _enter(state, act.sheets, act.stock, act.admitted)
        case acts.Rules():
            state.tournament = state.tournament.rules.load({"house": act.house, "sheets": {}})
            state.admitted = []
            _enter(state, act.sheets, [], act.admitted)
        case acts.Draw():
            _draw(state, act, dice)
        case acts.Turn():
            play = Play(state, act, source, dice, live=typed is not None)
            play.run()
            outcome.facts, outcome.secrets = {"matches": play.matches}, {"sheets": play.sheets}
            state.turns.append(state.head)
        case acts.Undo():
            outcome.state, outcome.facts = _undo(state, act, state_after)
        case acts.Withdraw():
            _withdraw(state, act.name, dice)
        case acts.Correct():
            _correct(state, act.name, state.sheet_from(act.sheet))
        case acts.Substitute():
            outcome.facts = _substitute(state, act)
        case acts.Award():
            pair = next(one for one in state.tournament.pairs if {*one} == {act.winner, act.loser})
            state.tournament.record(pair, act.winner, RULING, dice)
        case acts.Modify():
            state.modifiers.append(act.modifier)
        case _:
            raise Refused("a tournament is founded only once")
    source.check_all_used()
    if isinstance(act, acts.Draw | acts.Turn):
        act.by_hand = source.by_hand
    outcome.events = dice.events
    state = outcome.state
    state.under_way = [one for one in state.under_way if one.sides in state.tournament.pairs]
    state.trail += [state.head] * act.can_undo
    state.lasting.furthest = max(state.lasting.furthest, state.turn)
    state.lasting.revealed |= bool(state.tournament.champion)
    return outcome


def _enter(state: State, sheets: list[Json], stock: list[str], admitted: list[Any]) -> Json:
    if state.turn:
        raise Refused("the draw is made; bring a latecomer in as a substitute, or undo the draw")
    field, form = state.tournament.sheets, state.tournament.form
    new = [state.sheet_from(data) for data in sheets]
    if len(field) + len(new) > state.tournament.most_entrants:
        raise Refused(f"the field takes at most {state.tournament.most_entrants} entrants")
    _check_unique(form, [*field.values(), *new])
    for sheet in new:
        field[sheet.name] = sheet
        state.seats.setdefault(sheet.name, f"{state.head}:{sheet.name}")
    state.stock += stock
    state.admitted += admitted
    return _shown(state, new)


def _check_unique(form: Any, sheets: list[Any]) -> None:
    """Of two that clash, the later is blamed."""
    unique = [one.name for one in form.fields if one.unique]
    holders: dict[tuple[str, str], str] = {}
    for sheet in sheets:
        if ("Name", sheet.name.casefold()) in holders:
            raise Refused(f"{sheet.name} is in the tournament already; choose another name")
        holders["Name", sheet.name.casefold()] = sheet.name
        for label, value in form.labelled(sheet) if unique else ():
            if value and label in unique:
                holder = holders.setdefault((label, value.casefold()), sheet.name)
                if holder != sheet.name:
                    raise Refused(f"{sheet.name}: the {label.lower()} {value} is taken by {holder}")


def _shown(state: State, sheets: list[Any]) -> Json:
    """Players' sheets are public, but for their standing orders."""
    shown = [state.sheet_json(one.public()) for one in sheets if one.name not in state.stock]
    return {"names": [one.name for one in sheets], "sheets": shown}


def _draw(state: State, act: acts.Draw, dice: Roller) -> None:
    if state.turn:
        raise Refused("the draw is made already")
    field = state.tournament
    state.tournament = field.rules.start(
        list(field.sheets.values()), field.house, dice, act.pairings, state.admitted
    )
    state.turn, state.drawn = 1, state.head
    if state.settings.hide_stock:
        dice.events = [one for one in dice.events if one.shows_sheet_of not in state.stock]


def _undo(state: State, act: acts.Undo, state_after: Callable[[int], State]) -> tuple[State, Json]:
    gone = state.trail[state.trail.index(act.back_to) :]
    before = state_after(act.back_to - 1)
    before.head, before.lasting = state.head, state.lasting
    lasting = before.lasting
    lasting.undone += gone
    lasting.last_undo = state.head
    if act.reopen:
        lasting.deals |= dict.fromkeys(range(before.turn, lasting.furthest + 1), state.head)
    facts = {
        "undone": gone,
        "turns": list(range(max(before.turn, 1), state.turn)),
        "seed_is_out": lasting.revealed,
    }
    return before, facts


def _withdraw(state: State, name: str, dice: Roller) -> None:
    if state.turn:
        state.tournament.withdraw(name, dice)
        return
    del state.tournament.sheets[name], state.seats[name]
    state.stock = [other for other in state.stock if other != name]
    state.admitted = [slip for slip in state.admitted if slip[0] != name]


def _correct(state: State, name: str, sheet: Any) -> None:
    """What belongs to the entrant follows a corrected name."""
    if (new := sheet.name) != name:
        state.stock = [new if one == name else one for one in state.stock]
        state.admitted = [(new if one == name else one, slip) for one, slip in state.admitted]
        for modifier in state.modifiers:
            modifier.name = new if modifier.name == name else modifier.name
    _replace(state, name, sheet)
    by_name: list[dict[str, Any]] = [
        state.seats,
        state.luck,
        *(one.plans for one in state.under_way),
    ]
    for table in by_name:
        if name in table:
            table[new] = table.pop(name)


def _substitute(state: State, act: acts.Substitute) -> Json:
    sheet = state.sheet_from(act.sheet)
    state.stock = [name for name in state.stock if name != act.name] + [sheet.name] * act.stock
    state.admitted = [slip for slip in state.admitted if slip[0] != act.name] + act.admitted
    state.modifiers = [one for one in state.modifiers if one.name != act.name]
    del state.seats[act.name]
    state.seats[sheet.name] = f"{state.head}:{sheet.name}"
    for one in state.under_way:
        one.plans.pop(act.name, None)
    _replace(state, act.name, sheet)
    return _shown(state, [sheet])


def _replace(state: State, name: str, sheet: Any) -> None:
    """Put a sheet in an entrant's place, even in the middle of a match."""
    tournament = state.tournament
    others = [other for other in tournament.sheets.values() if other.name != name]
    _check_unique(tournament.form, [*others, sheet])
    if name in tournament.withdrawn:
        raise Refused(f"{name} has withdrawn; undo that first")
    if not state.turn:
        field = (sheet if old.name == name else old for old in tournament.sheets.values())
        tournament.sheets = {one.name: one for one in field}
        return
    playing = [(one, state.resume(one)[0]) for one in state.under_way if name in one.sides]
    tournament.substitute(name, sheet)
    for one, before in playing:
        first, second = (sheet.name if side == name else side for side in one.sides)
        one.sides = (first, second)
        _carry_on(state, one, before)


def _carry_on(state: State, waiting: UnderWay, before: match.AnyContest) -> None:
    """Move the counters with the sheet, as by healing, and see that the match can go on."""
    contest, position = state.resume(waiting)
    waiting.position[1] = [
        max(count + new.start - old.start, 0)
        for count, new, old in zip(position.counts, contest.counters, before.counters, strict=True)
    ]
    asked = match.questions(contest, position)
    first, second = (next(iter(asked[side].options)) if side in asked else None for side in (0, 1))
    try:
        match.advance(contest, position, (first, second), Roller(seeded(0)))
    except LookupError:
        raise Refused(
            "the match under way can't go on with that sheet; wait for its end, or undo it"
        ) from None
