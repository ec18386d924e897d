"""What a table wants of its people as things stand, and the act that each answer is."""

from dataclasses import replace

from tiltyard.dice import Roll, read_throw
from tiltyard.engine.game import MatchDue, OrdersDue
from tiltyard.engine.match import Match, StepDue
from tiltyard.engine.modifiers import WaitingModifier
from tiltyard.engine.storing import dump_order
from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.record import acts, table_turn
from tiltyard.record.state import State
from tiltyard.table.entries import Choice, Interval, Modifier, OrderWanted, Pause, Wanted
from tiltyard.text import look_up, quote, tidy


def wanted(state: State) -> list[Wanted]:
    """Those that may be answered now, in any order. There are none once play is over."""
    game, name = state.game, state.name
    if not (dues := table_turn.in_turn(state)):
        return []
    if isinstance(due := dues[0], StepDue):
        return _wanted_in(state, due)
    if isinstance(due, OrdersDue) and (owing := table_turn.owing_an_order(game, due)):
        usual = (replace(state.tournament.default_order(one), plan={}) for one in owing)
        return [
            OrderWanted(name(one), table_turn.menu_of(game, one), str(order))
            for one, order in zip(owing, usual, strict=True)
        ]
    pairs = [one.pair for one in dues if isinstance(one, MatchDue)]
    return [Interval(tuple(map(name, pair))) for pair in pairs] or [Interval(())]


def _wanted_in(state: State, due: StepDue) -> list[Wanted]:
    game, match, contest = state.game, due.match, due.match.contest
    if match.rolling and (roll := match.rolling.wanted):
        extra = ((one.source, one.amount) for one in game.modifiers_on(match, roll))
        return [roll._replace(modifiers=(*roll.modifiers, *extra))]
    people, choices = table_turn.choosing(game, match), list[Wanted]()
    for side, question in due.questions.items():
        if side in people:
            usual = contest.standing(match.position.state, side) or next(iter(question.options))
            choices.append(Choice(contest.names[side], question, len(people) > 1, usual))
    return choices or [Pause(contest.title)]


def is_for_the_program(state: State) -> bool:
    """Whether play can go on without a person."""
    dues, table = table_turn.in_turn(state), state.table
    return bool(table and dues and not table_turn.wants_a_person(state.game, table, dues[0]))


def match_in_play(state: State) -> Match | None:
    due = next(iter(table_turn.in_turn(state)), None)
    if isinstance(due, StepDue):
        return due.match
    return next(iter(state.game.matches.values())) if state.game.single else None


def answer(state: State, wanted: Wanted, text: str) -> acts.Act:
    """An empty text takes the default, or lets the program roll."""
    if isinstance(wanted, Choice):
        what, options = wanted.question
        picked = text and Names(what.lower(), options).find(text, shortened=True)
        return acts.Answer(entrant=state.find(wanted.who), given=picked or wanted.default)
    if isinstance(wanted, OrderWanted):
        entrant = state.find(wanted.who)
        given = dump_order(state.tournament.read_order(entrant, text)) if text else None
        return acts.Answer(entrant=entrant, given=given)
    if isinstance(wanted, Interval):
        first = state.find(wanted.pair[0]) if wanted.pair else ""
        return _ruling(state, text) if text else acts.Answer(entrant=first)
    if text and isinstance(wanted, Pause):
        raise Refused(f"can't use {quote(text)}: no choice or die is wanted now")
    if text and isinstance(wanted, Roll):
        read_throw(wanted, text)
    return acts.Answer(given=text or None)


def _ruling(state: State, text: str) -> acts.Act:
    """From "withdraw NAME", "heal NAME" or "heal all"."""
    deed, _, whom = text.partition(" ")
    if deed.lower() not in ("withdraw", "heal") or not whom:
        raise Refused(f"can't use {quote(text)}; between matches, heal NAME or withdraw NAME")
    sheets, everyone = state.tournament.sheets, text.lower() == "heal all"
    named = list(sheets) if everyone else [state.find(state.names().find(whom, shortened=True))]
    if deed.lower() == "withdraw":
        return acts.Withdraw(entrant=named[0])
    if not (hurt := [one for one in named if sheets[one].healed() != sheets[one]]):
        raise Refused("nobody is wounded" if everyone else f"{state.name(named[0])} is not wounded")
    return acts.Heal(entrants=hurt)


def modifiers(state: State) -> list[Modifier]:
    waiting = state.tournament.modifiers
    return [Modifier(state.name(one.entrant), one.amount, one.source) for one in waiting]


def modify(state: State, modifier: Modifier) -> acts.Act:
    if not (match := match_in_play(state)):
        raise Refused("a modifier belongs to a match; enter it once the match has begun")
    entrant = state.find(look_up("side", modifier.who, match.contest.names))
    source = tidy(modifier.source) or "one-off"
    return acts.Modify(modifier=WaitingModifier(entrant, modifier.amount, source=source))
