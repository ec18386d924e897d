"""What every registered rule set must do."""

import json
import os
import pkgutil
import random
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, permutations, product
from math import prod, sqrt
from pathlib import Path

import pytest
from helpers import opened, order_for, play_out, play_turn

import tiltyard
from tiltyard import rulesets
from tiltyard.bots import Bot, Bots
from tiltyard.dice import DiceWanted, Event, Given, QuietRoller, Rolled, Roller, Throw, seeded
from tiltyard.engine import Verdict, match
from tiltyard.engine.game import Game
from tiltyard.engine.match import StepDue
from tiltyard.engine.modifiers import WaitingModifier
from tiltyard.engine.storing import dump_game, dump_order, load_game, load_order, load_position
from tiltyard.render import FORMATS, narrate, render
from tiltyard.solver import solve
from tiltyard.solver.counting import totals
from tiltyard.solver.explorer import Explorer

GOLDEN = Path(__file__).parent / "golden"

every_rule_set = pytest.mark.parametrize("name", rulesets.names())
every_variant = pytest.mark.parametrize(
    ("name", "terms"),
    [
        pytest.param(name, terms, id=f"{name}-{number}")
        for name in rulesets.names()
        for number, terms in enumerate(rulesets.get(name).variants)
    ],
)


def contest_of(name, terms, first=0, second=1):
    sheets = tiltyard.example_sheets(name, **terms)
    return rulesets.get(name).contest(sheets[first], sheets[second], sheets[0].house)


def steps_of(contest, seed):
    """Each position of a live match, with the choices made there and the rolls that followed."""
    dice, bot = Roller(seeded(seed)), Bot(contest, random.Random(seed))
    position = opened(contest, dice).position
    while not position.verdict:
        asked = match.questions(contest, position)
        choices = tuple(bot(position, side) if side in asked else None for side in (0, 1))
        dice.events = []
        after = match.advance(contest, position, choices, dice)
        yield position, choices, [event.roll for event in dice.events if isinstance(event, Rolled)]
        position = after


@cache
def throws(pool):
    """Every throw with its chance. Dice that add up are thrown as their total."""
    faces = range(1, pool.sides + 1)
    if pool.keep != "sum":
        return [(one, pool.sides**-pool.number) for one in product(faces, repeat=pool.number)]
    totals = Counter({0: 1})
    for _ in range(pool.number):
        totals = sum(
            (Counter({t + face: n for t, n in totals.items()}) for face in faces), Counter()
        )
    return [((total,), ways / pool.sides**pool.number) for total, ways in totals.items()]


def outcome(result, counts, counters):
    if isinstance(result, Verdict):
        return result.winner, result.how
    return result, *(n for n, counter in zip(counts, counters, strict=True) if counter.limit)


def face_by_face(contest, position, choices, budget=12_000):
    found, waiting = defaultdict(float), [((), 1.0)]
    for _ in range(budget):
        if not waiting:
            return found
        thrown, chance = waiting.pop()
        dice = Roller(Given(thrown), recording=False)
        dice.counters, dice.counts = contest.counters, list(position.counts)
        try:
            result = contest.step(position.state, choices, dice)
            found[outcome(result, dice.counts, contest.counters)] += chance
        except DiceWanted as wanted:
            waiting += [((*thrown, Throw(f)), chance * p) for f, p in throws(wanted.roll.pool)]
    return None


def grouped(contest, position, choices):
    found = defaultdict(float)
    dice = Explorer(tuple(counter.limit is not None for counter in contest.counters))
    for chance, result, counted in dice.paths(contest.step, position.state, choices, dice):
        for share, counts in totals(counted, position.counts, contest.counters):
            found[outcome(result, counts, contest.counters)] += chance * share
    return found


@every_variant
def test_chances_sum_to_one(name, terms):
    for first, second in combinations(tiltyard.example_sheets(name, **terms)[:3], 2):
        odds = tiltyard.odds(first, second)
        assert sum(map(sum, odds.endings.values())) == pytest.approx(1, abs=1e-9)
        assert sum(ours for ours, _ in odds.endings.values()) == pytest.approx(odds.win, abs=1e-9)


@every_variant
def test_a_game_called_symmetric_favours_neither_side(name, terms):
    if not rulesets.get(name).symmetric:
        pytest.skip("it does not claim to be")
    first, second = tiltyard.example_sheets(name, **terms)[:2]
    both = tiltyard.odds(first, second).win + tiltyard.odds(second, first).win
    assert both == pytest.approx(1, abs=1e-8)


@every_variant
def test_sharing_parts_and_playing_on_orders_change_no_odds(name, terms, monkeypatch):
    def endings():
        pairs = permutations(range(3), 2)
        return [solve(contest_of(name, terms, *pair)).endings() for pair in pairs]

    quick = endings()
    monkeypatch.setattr(Explorer, "shared", Explorer.part)
    monkeypatch.setattr(type(contest_of(name, terms)), "on_orders", lambda contest: contest)
    for ours, plain in zip(quick, endings(), strict=True):
        assert ours == pytest.approx(plain, abs=1e-12)


@every_rule_set
def test_grouped_readings_equal_face_by_face_enumeration(name):
    compared = 0
    for terms in rulesets.get(name).variants:
        contest = contest_of(name, terms)
        steps = {(step[0].state, step[1]): step for step in steps_of(contest, 1)}
        for position, choices, rolls in list(steps.values())[:12]:
            too_many = prod(len(throws(roll.pool)) for roll in rolls) > 3000
            if too_many or (plain := face_by_face(contest, position, choices)) is None:
                break
            assert grouped(contest, position, choices) == pytest.approx(plain, abs=1e-12)
            compared += 1
    assert compared


@every_variant
def test_live_play_agrees_with_the_odds(name, terms):
    first, second = tiltyard.example_sheets(name, **terms)[:2]
    times, chance = 1500, tiltyard.odds(first, second).win
    won, _ = tiltyard.series(first, second, times, seed=1).wins
    assert abs(won - times * chance) <= 4 * sqrt(times * chance * (1 - chance)) + 1


@every_rule_set
def test_advice_agrees_with_the_odds(name):
    first, second = tiltyard.example_sheets(name)[:2]
    advice = tiltyard.advise(first, second)
    assert first.name in render(advice.blocks(), "text") and json.dumps(advice.to_json())
    if isinstance(advice, tiltyard.OrderAdvice):
        assert advice.win == pytest.approx(tiltyard.odds(first, second).win)
        advised = first.with_orders(advice.best.orders)
        assert advice.best.win == pytest.approx(tiltyard.odds(advised, second).win)
        assert advice.best_play >= max(advice.win, advice.best.win) - 1e-6


@every_variant
def test_given_dice_replay_to_the_same_result(name, terms):
    first, second = tiltyard.example_sheets(name, **terms)[:2]
    for seed in range(10):
        live = tiltyard.match(first, second, seed=seed)
        entries = [
            ("heads", "tails")[event.die - 1]
            if event.roll.pool.keep == "coin"
            else " ".join(map(str, event.faces))
            for event in live.events
            if isinstance(event, Rolled) and event.faces
        ]
        again = tiltyard.match(first, second, seed=seed, dice=",".join(entries))
        assert again.story(dice=True).count("(by hand)") == len(entries)
        assert [e for e in again.events if not isinstance(e, Rolled)] == [
            e for e in live.events if not isinstance(e, Rolled)
        ]


@every_variant
def test_a_position_survives_json(name, terms):
    contest = contest_of(name, terms)
    for position, _, _ in steps_of(contest, 2):
        loaded = load_position(contest, json.loads(json.dumps(position)))
        assert loaded == position
        assert hash(loaded) == hash(position)


@every_variant
def test_every_event_is_stored_and_told_in_every_format(name, terms):
    result = tiltyard.demo(name, seed=3, **terms)
    stored = json.loads(json.dumps(result.to_json()))["events"]
    assert [Event.from_json(event) for event in stored] == result.events
    blocks = narrate(result.events, result.rules.wording)
    for format in FORMATS:
        assert result.champion in " ".join(render(blocks, format).replace("%r", " ").split())


@every_rule_set
def test_every_kind_of_event_has_words_that_fit_it(name):
    """Covers the rare events too, which a few tournaments may never show."""
    from string import Formatter

    from tiltyard.engine import Phrase
    from tiltyard.engine.wording import WORDING

    wording = {**WORDING, **rulesets.get(name).wording}
    kinds = {
        kind.__name__: kind
        for label, kind in Event.kinds.items()
        if label.split(".")[0] in (name, "engine")
    }
    assert set(kinds) == {key.split(".")[0] for key in wording}
    for key, words in wording.items():
        kind = kinds[key.split(".")[0]]
        for variant in words.variants if isinstance(words, Phrase) else ():
            for used in filter(None, (part[1] for part in Formatter().parse(variant))):
                assert used.split("[")[0].split(".")[0] in {*kind.__dataclass_fields__, *dir(kind)}


@every_variant
def test_a_game_saved_and_restored_after_every_input_goes_the_same_way(name, terms):
    """Its twin also has other ids, a modifier that waits, and each die handed in alone."""
    rules, sheets = rulesets.get(name), tiltyard.example_sheets(name, **terms)[:4]
    ids = {f"id {at}": sheet for at, sheet in enumerate(sheets)}

    def play(field, dice, restores):
        game = Game(rules.start(field, sheets[0].house, dice))
        game.tournament.modifiers.append(WaitingModifier(next(iter(game.tournament.sheets)), 2))
        source, bots, spare = dice.source, Bots(random.Random(4)), []

        def one_die(roll):
            if not spare:
                raise DiceWanted(roll, 0)
            spare.pop()
            return source(roll)

        while due := next(game.pending(), None):
            dice.waits = restores and isinstance(due, StepDue)
            dice.source, spare[:] = one_die if dice.waits else source, [True]
            game.apply(bots(due), dice)
            game = load_game(rules, json.loads(dump_game(game))) if restores else game
        return dice.events, game.tournament.by_name().model_dump()

    assert play(ids, Roller(seeded(4)), True) == play(sheets, Roller(seeded(4)), False)


@every_rule_set
def test_a_bots_order_reads_back_from_its_words_and_from_json(name):
    rules, sheets, dice = rulesets.get(name), tiltyard.example_sheets(name), Roller(seeded(4))
    tournament = rules.start(sheets, sheets[0].house, dice)

    def checked(entrant):
        order = order_for(tournament, entrant)
        assert tournament.read_order(entrant, str(order)) == order
        assert load_order(tournament, json.loads(json.dumps(dump_order(order)))) == order
        return order

    while not tournament.champion:
        play_turn(tournament, checked, random.Random(4), dice)


@every_variant
def test_a_tournament_that_nobody_watches_goes_the_same_way(name, terms):
    rules, sheets = rulesets.get(name), tiltyard.example_sheets(name, **terms)[:6]

    def end(dice):
        tournament = rules.start(sheets, sheets[0].house, dice)
        play_out(tournament, dice, random.Random(1))
        return tournament.model_dump()

    for seed in range(3):
        assert end(QuietRoller(seed)) == end(Roller(seeded(seed)))


@every_rule_set
def test_the_first_answers_on_every_menu_make_a_legal_order(name):
    rules, sheets, dice = rulesets.get(name), tiltyard.example_sheets(name), Roller(seeded(5))
    tournament = rules.start(sheets, sheets[0].house, dice)

    def from_menu(entrant):
        picked = [item.choices[0] for item in tournament.menu(entrant) if not item.blank]
        order = tournament.check_order(entrant, tournament.order_of(one.part for one in picked))
        assert order == tournament.read_order(entrant, "; ".join(one.text for one in picked))
        assert {*tournament.parts_of(order)} == {one.part for one in picked}
        return order

    while not tournament.champion:
        play_turn(tournament, from_menu, random.Random(5), dice)
    assert tournament.champion in tournament.sheets


@every_rule_set
@pytest.mark.parametrize("format", ["forum", "csv"])
def test_sheets_written_out_read_back_unchanged(name, format):
    rules = rulesets.get(name)
    for text in filter(None, (rules.examples, rules.stock)):
        checked = tiltyard.validate_text(text)
        assert (checked.rules, checked.errors, checked.warnings) == (rules, [], [])
        again = tiltyard.validate_text(tiltyard.write_sheets(checked.sheets(), format))
        assert (again.sheets(), again.warnings) == (checked.sheets(), [])


@every_rule_set
def test_the_printed_house_rules_read_back_as_the_standard_ones(name, tmp_path):
    standard = tiltyard.house_rules(name)
    (tmp_path / "house.toml").write_text(standard.to_toml(), "utf-8")
    assert tiltyard.house_rules(name, tmp_path / "house.toml") == standard
    assert all(len(switch["meaning"]) > 5 for switch in standard.switches())


@every_rule_set
def test_a_sheet_can_be_blank(name):
    """That is how a hidden stock opponent is shown."""
    assert rulesets.get(name).sheet(name="Aldo").name == "Aldo"


@pytest.mark.parametrize("name", [one.name for one in pkgutil.iter_modules(rulesets.__path__)])
def test_golden_transcript(name):
    """A match, not a tournament, so that it pins rules and wording and leaves the bots free."""
    first, second = tiltyard.example_sheets(name)[:2]
    story = "\n\n".join(tiltyard.match(first, second, seed=seed).story() for seed in (1, 2, 3))
    path = GOLDEN / f"{name}.txt"
    if os.environ.get("REWRITE_GOLDEN"):
        path.write_text(story + "\n", "utf-8")
    assert story + "\n" == path.read_text("utf-8")
