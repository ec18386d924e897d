"""What each act does. Hosting, the table and `verify` all come here, so they can't disagree."""

from dataclasses import dataclass, field, replace

from tiltyard import rulesets
from tiltyard.dice import DiceWanted, Event, Roll, Roller
from tiltyard.engine import Id
from tiltyard.engine.game import Game
from tiltyard.engine.match import Match
from tiltyard.engine.storing import Json, load_game, load_sheet
from tiltyard.errors import Refused
from tiltyard.record import acts, undoing
from tiltyard.record import field as the_field
from tiltyard.record.answering import take_standing_orders
from tiltyard.record.dice import GivenDice, HostDice
from tiltyard.record.hosted_turn import HostedTurn
from tiltyard.record.recorder import Recorder
from tiltyard.record.state import HandRolling, Persistent, Place, State, TableState, turn_in_words
from tiltyard.record.table_dice import TableDice
from tiltyard.record.table_turn import TableTurn
from tiltyard.sheets.changes import sheet_changes


@dataclass
class Outcome:
    state: State  # after the act
    number: int
    turn: int  # in which the act was done
    stage: str
    names: dict[Id, str] = field(default_factory=dict)  # before it, where they are not the ids
    events: list[Event] = field(default_factory=list)
    facts: Json = field(default_factory=dict)
    secrets: Json = field(default_factory=dict)
    places: list[Place] = field(default_factory=list)  # of the host's rolls
    wanted: Roll | None = None  # next, by hand


def founded(act: acts.Found) -> Outcome:
    state = State(
        game=Game(
            rulesets.get(act.rules).load({"house": act.house, "sheets": {}, "edition": act.edition})
        ),
        rules=act.rules,
        commitment=act.commitment,
        guessable=act.guessable,
        persistent=Persistent(settings=act.settings),
        head=1,
    )
    return Outcome(state, 1, 0, state.stage)


def apply(
    state: State,
    act: acts.Act,
    seed: str,
    state_after: undoing.StateAfter,
    given: GivenDice | None = None,
    live: bool = True,
) -> Outcome:
    """Do an act, which uses `state` up. Unless it is `live`, bots' decisions are in the act."""
    changes_play = act.can_undo and not isinstance(act, acts.Tell)
    if changes_play and state.tournament.champion:
        raise Refused("the tournament is over; undo its last turn to change anything")
    moves_dice = act.can_undo or isinstance(act, acts.Configure)  # the pace sets their order
    if state.rolling and moves_dice and not isinstance(act, acts.Rolling | acts.WithDice):
        raise still_rolling(state)
    state.head += 1
    names = {entrant: name for name, entrant in state.ids().items() if name != entrant}
    outcome = Outcome(state, state.head, state.turn, state.stage, names)
    first = act.part_of or (undoing.last_act(state) if state.rolling and act.can_undo else 0)
    match act:
        case acts.WithDice():
            _roll(outcome, act, seed, given, live)
            state.rolling = None
        case acts.Rolling():
            _roll_until_wanted(outcome, act, seed, live)
        case acts.Undo():
            outcome.state, outcome.facts = undoing.go_back(
                state, act.back_to, act.reopen, state_after
            )
        case acts.Mend():
            back_to = state.span(act.turn).first
            outcome.state, outcome.facts = undoing.go_back(state, back_to, False, state_after)
        case acts.Seat():
            _seat(outcome, act, seed)
        case acts.Answer():
            _answer(outcome, act, seed, state_after, live)
        case _:
            outcome.facts = (
                _rule(state, act, host_dice := HostDice(seed, state, deal=state.deal)) or {}
            )
            outcome.events = _without_hidden_sheets(state, host_dice.events)
    state = outcome.state
    state.trail += [state.head] * act.can_undo
    state.part_of |= {state.head: first} if first else {}
    state.persistent.furthest = max(state.persistent.furthest, state.turn)
    state.persistent.revealed |= bool(state.tournament.champion)
    return outcome


def still_rolling(state: State) -> Refused:
    what = turn_in_words(state.turn)
    return Refused(f"{what} is partly rolled by hand; finish it first, or undo the last thing done")


def _rule(state: State, act: acts.Act, dice: Roller) -> Json | None:
    """The acts that play nothing. Returns the entry's facts."""
    game, tournament = state.game, state.tournament
    match act:
        case acts.Configure():
            state.persistent.settings = act.settings
        case acts.Note() | acts.Tell():
            pass
        case acts.Unseal():
            state.persistent.unsealed = state.stamp
        case acts.Sit():
            take_standing_orders(game, act.standing)
            if not (state.table and state.is_night):
                state.table = TableState(by_hand=[], seed=act.sitting, pauses=True, is_night=True)
            state.table.by_hand, state.begun = list(act.by_hand), state.begun or state.head
        case acts.Rise():
            state.table = None
            game.call_again()
        case acts.Enter():
            facts = the_field.enter(state, act, dice)
            the_field.check_unique(state)
            return facts
        case acts.Rules():
            the_field.change_rules(state, act)
        case acts.Withdraw():
            the_field.withdraw(state, act, dice)
        case acts.Correct():
            the_field.correct(state, act.entrant, load_sheet(tournament, act.sheet))
        case acts.Substitute():
            return the_field.substitute(state, act)
        case acts.Heal():
            before = {entrant: tournament.sheets[entrant] for entrant in act.entrants}
            for entrant in act.entrants:
                game.heal(entrant, act.wounds, dice)
            form, after = tournament.form, tournament.sheets
            return {"changes": [sheet_changes(form, before[x], after[x]) for x in act.entrants]}
        case acts.Award():
            game.award(act.winner, act.loser, dice)
        case acts.Modify():
            everyone = (act.modifier.entrant, *act.others)
            tournament.modifiers += (replace(act.modifier, entrant=one) for one in everyone)
        case acts.Amend():
            game.amend(type(tournament.house).model_validate(act.house))
        case acts.StartEvent():
            game.start_event(act.event, dice)
        case _:
            raise Refused("a tournament is founded only once")
    return None


def _roll(
    outcome: Outcome, act: acts.WithDice, seed: str, given: GivenDice | None, live: bool
) -> None:
    state = outcome.state
    salts, deal = (act.salts, act.deal) if isinstance(act, acts.Turn) else ({}, state.deal)
    dice = HostDice(seed, state, salts, act.by_hand, act.labels, given, deal)
    outcome.events, outcome.places, act.by_hand = dice.events, dice.places, dice.by_hand
    if isinstance(act, acts.Turn):
        state.persistent.attempts.pop(state.turn, None)
        HostedTurn(recorder := Recorder(state), act, dice, live).play()
        _keep(outcome, recorder, dice)
    elif isinstance(act, acts.Draw):
        try:
            _draw(state, act.pairings, dice)
        finally:  # also where it stops for a roll
            outcome.events = _without_hidden_sheets(state, dice.events)
    dice.check_all_used()


def _without_hidden_sheets(state: State, events: list[Event]) -> list[Event]:
    hidden = [*map(state.name, state.game.bots)] if state.settings.hide_stock else []
    return [one for one in events if one.shows_sheet_of not in hidden]


def _roll_until_wanted(outcome: Outcome, act: acts.Rolling, seed: str, live: bool) -> None:
    """It is played on a copy, as it will be played from its start again."""
    state, whole = outcome.state, act.turn or act.draw
    assert whole
    trial = Outcome(State.load(state.dump()), state.head, state.turn, state.stage)
    try:
        _roll(trial, whole, seed, GivenDice(act.dice, ask=True), live)
    except DiceWanted as lack:
        outcome.wanted = lack.roll
    outcome.events = trial.events[state.rolling.told if state.rolling else 0 :]
    state.rolling = HandRolling(entry=state.head, dice=act.dice, told=len(trial.events))
    state.begun = state.begun or (state.head if state.turn else 0)


def _answer(
    outcome: Outcome, act: acts.Answer, seed: str, state_after: undoing.StateAfter, live: bool
) -> None:
    state = outcome.state
    if not state.table:
        raise Refused("nobody is at the table")
    dice = TableDice(seed, state, act.by_hand)
    if act.dice_of:
        before, at_the_end = state_after(act.dice_of[0] - 1), state_after(act.dice_of[1])
        assert before.table and at_the_end.table
        dice.again(before.table, at_the_end.table)
    TableTurn(recorder := Recorder(state), act, dice, live).play()
    _keep(outcome, recorder, dice)
    state.last_answer, outcome.places = state.head, dice.host.places


def _keep(outcome: Outcome, recorder: Recorder, dice: Roller) -> None:
    outcome.events = dice.events
    outcome.facts, outcome.secrets = {"matches": recorder.matches}, {"sheets": recorder.sheets}


def _draw(state: State, pairings: list[Id | None] | None, dice: Roller) -> None:
    if state.turn:
        raise Refused("the draw is made already")
    state.tournament.start(dice, pairings, [(state.name(x), slip) for x, slip in state.admitted])
    state.turn, state.drawn = 1, state.head


def _seat(outcome: Outcome, act: acts.Seat, seed: str) -> None:
    state, entering = outcome.state, acts.Enter(sheets=act.sheets, admitted=act.admitted)
    outcome.facts = the_field.enter(state, entering, HostDice("", state))
    state.game.bots, state.table = list(act.bots), act.table.model_copy()
    entered = state.tournament
    if act.origin:
        state.game = load_game(entered.rules, act.origin["game"])
        outcome.events = list(map(Event.from_json, act.origin["events"]))
        state.table.dice_drawn = act.origin["dice_drawn"]  # or its first dice would come again
    elif act.single:
        plain = entered.rules.load({"house": entered.house, "sheets": {}}, single=True)
        plain.sheets, (first, second) = entered.sheets, entered.sheets
        state.game = game = Game(plain, state.game.bots, plans={}, single=True)
        game.matches[first, second] = Match.of(game.contest((first, second)))
    else:
        _draw(state, act.pairings, dice := TableDice(seed, state, []))
        outcome.events = dice.events
        dice.note_where_they_stand()
    state.turn, state.drawn = 1, state.head
