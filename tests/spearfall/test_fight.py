"""Each ruling, with given dice. Fighters have AC 15 and +0 unless a test says otherwise."""

import pytest
from spearfall.fighters import Bout, pair

import tiltyard
from tiltyard import Refused
from tiltyard.dice import Given, Roller, Throw
from tiltyard.engine import match
from tiltyard.rulesets.spearfall import events

RALLY = "Teammate: Oda, Performance +5|Rally: Oda"
COACH = "Teammate: Oda, Athletics +2|Coach: Oda|Approach: Athletics|Athletics: +3"
OPEN = "Defence: none"
A_FIRST = "2,2,15,5"  # both approaches fail, and A wins initiative
CHEERED, BOOED = {"favour": "cheering-cheering"}, {"favour": "booing-booing"}


# The crowd


@pytest.mark.parametrize(
    ("before", "die", "after"),
    [
        *(("neutral", 8, 1), ("neutral", 7, -1), ("booing", 8, 0), ("cheering", 7, 0)),
        *(("cheering", 20, 1), ("booing", 1, -1)),
    ],
)
def test_a_rally_meets_dc_13_without_favour_and_moves_it_one_step(before, die, after):
    bout = Bout(RALLY, at={"favour": f"{before}-neutral"}).play(str(die))
    assert bout.favour == (after, 0)
    assert bout.bonus("A", "Oda works the crowd") == 5


def test_natural_rolls_are_not_special_in_a_rally():
    rallies = (f"Teammate: Oda, Performance {bonus}|Rally: Oda" for bonus in (12, -8))
    assert Bout(*rallies).play("1,20").favour == (1, -1)


@pytest.mark.parametrize(("at", "modifier"), [(CHEERED, 1), ({}, 0), (BOOED, -1)])
def test_favour_is_on_every_roll_of_the_fighter_and_not_on_ac(at, modifier):
    bout = Bout("Defence: dodge", "Defence: parry", at).play("2,2,15,5,16,20,5,15,16,2")
    rolls = {rolled.roll.what: rolled.total - rolled.die for rolled in bout.rolls}
    plain = {"Perception": 0, "initiative": 0, "attack": 0, "parry": 2, "dodge": 0}
    assert rolls == {what: bonus + modifier for what, bonus in plain.items()}
    assert bout.ac("A") == bout.ac("B") == 15


# Coaching


@pytest.mark.parametrize(
    ("die", "call", "bonus"),
    [
        (11, "A, Athletics: d20", 5),
        (10, "A, Athletics, with disadvantage: two d20s", 3),
        (20, "A, Athletics, with advantage: two d20s", 3),
    ],
)
def test_coaching_changes_the_approach_roll(die, call, bonus):
    bout = Bout(COACH).play(str(die))
    assert (str(bout.wanted), sum(value for _, value in bout.wanted.modifiers)) == (call, bonus)


def test_a_natural_1_in_coaching_leaves_the_approach_unrolled_whatever_the_bonus():
    bout = Bout(COACH.replace("+2", "+30")).play("1,2,15,5,2")
    assert [rolled.roll.what for rolled in bout.rolls[1:3]] == ["Perception", "initiative"]
    assert bout.bonus("A", "initiative") == 0


def test_a_natural_20_in_coaching_gives_advantage_whatever_the_bonus():
    assert Bout(COACH.replace("+2", "-30")).play("20").wanted.pool.keep == "highest"


def test_a_coach_rolls_their_own_bonus_without_favour_and_a_missing_one_is_0():
    bout = Bout(COACH, "Teammate: Wat|Coach: Wat|Perception: 9", CHEERED).play("5,5")
    assert bout.bonus("A", "Oda coaches Athletics") == 2
    assert bout.bonus("B", "Wat coaches Perception") == 0


def test_the_dropped_die_does_not_count():
    bout = Bout(COACH).play("5,20 9,2")
    assert (bout.last("A", "Athletics").total, bout.last("A", "Athletics").outcome) == (
        12,
        "failure",
    )
    assert str(bout.wanted) == "A, initiative: d20"


def test_dice_come_phase_by_phase_with_the_first_side_first():
    both = RALLY + "|Coach: Oda"
    bout = Bout(both, both).play("9,9,15,15,2,2,15,5")
    phases = ["Oda works the crowd", "Oda coaches Perception", "Perception", "initiative"]
    called = [(rolled.roll.who, rolled.roll.what) for rolled in bout.rolls]
    assert called == [(who, what) for what in phases for who in "AB"]
    assert bout.bonus("A", "Perception") == 3  # the rally's favour counts at once


# Approach and stance


def effects(orders, die):
    """A's initiative, B's initiative, A's to-hit and A's AC, after this approach roll."""
    bout = Bout(orders).play(f"{die},2")
    bout.play(f"{'19 19' if bout.wanted.pool.number == 2 else 19},2,1,1")
    numbers = [bout.bonus("A", "initiative"), bout.bonus("B", "initiative")]
    return *numbers, bout.bonus("A", "attack"), bout.ac("B") - 15


APPROACHES = {
    "Athletics": (2, 0, 0, 2),
    "Insight": (2, 0, 2, 0),
    "Perception": (0, 0, 2, 2),
    "Deception": (0, -2, 2, 0),
    "Performance": (1, 0, 1, 0),  # the cheers
    "Intimidation": (0, -2, 0, 2),
    "Acrobatics": (2, 0, 0, 2),
}


@pytest.mark.parametrize(("approach", "gives"), APPROACHES.items())
def test_an_approach_gives_its_effects_at_dc_13(approach, gives):
    orders = f"Approach: {approach}|{approach}: +4"
    assert effects(orders, 9) == gives
    assert effects(orders, 8) == (0, 0, 0, 0)


@pytest.mark.parametrize(("approach", "gives"), APPROACHES.items())
def test_a_natural_20_succeeds_and_swaps_the_initiative_bonus_for_advantage(approach, gives):
    orders = f"Approach: {approach}|{approach}: -20"
    assert str(Bout(orders).play("20,2").wanted) == "A, initiative, with advantage: two d20s"
    assert effects(orders, 20) == (approach == "Performance", *gives[1:])


def test_a_natural_1_is_not_special_in_an_approach():
    assert effects("Perception: +12", 1) == APPROACHES["Perception"]


@pytest.mark.parametrize(
    ("stance", "gives"),
    [
        ("Aggressive", (2, 0, 0, -2)),
        ("Wild", (2, 0, -2, 0)),
        ("Counter", (-2, 0, 2, 0)),
        ("Defensive", (-2, 0, 0, 2)),
        ("Acrobatic", (-2, 0, 0, 0)),
        ("Balanced", (0, 0, 0, 0)),
    ],
)
def test_a_stance_gives_its_effects(stance, gives):
    assert effects(f"Stance: {stance}", 2) == gives


def test_approach_and_stance_add_up_and_a_natural_20_keeps_the_stances_initiative():
    assert effects("Approach: Insight|Stance: Aggressive", 13) == (4, 0, 2, -2)
    assert effects("Approach: Insight|Stance: Aggressive", 20) == (2, 0, 2, -2)


def test_the_acrobatic_stance_gives_advantage_to_the_dodge_alone():
    dodger = Bout("", "Stance: Acrobatic|Defence: dodge").play(A_FIRST + ",16")
    assert str(dodger.wanted) == "B, dodge, with advantage: two d20s"
    assert dodger.play("3 17").points == (0, 0)
    parrier = Bout("", "Stance: Acrobatic|Defence: parry").play(A_FIRST + ",2,2,16,20,15,5,20,13")
    assert {"attack", "parry", "Constitution save"} < {one.roll.what for one in parrier.rolls}
    assert {len(one.faces) for one in parrier.rolls} == {1}


# Initiative and attack


def test_the_higher_initiative_attacks():
    assert Bout("Initiative: 3").play("2,2,8,10").next == ("A", "attack")
    assert Bout("Initiative: 3").play("2,2,6,10").next == ("B", "attack")


def test_a_tie_is_settled_by_bare_dice_until_they_differ():
    bout = Bout("Initiative: 5", at={"favour": "cheering-neutral"}).play("20,2,4 4,10,7,7")
    assert str(bout.wanted) == "A, initiative tie-break: d20"
    assert bout.play("7,8").next == ("B", "attack")


@pytest.mark.parametrize(
    ("attack", "die", "outcome"),
    [(5, 10, "hit"), (5, 9, "miss"), (30, 1, "miss"), (30, 19, "hit"), (-30, 20, "critical hit")],
)
def test_an_attack_hits_when_it_meets_the_ac(attack, die, outcome):
    bout = Bout(f"Attack: {attack}").play(f"{A_FIRST},{die}" + ",13" * (die == 20))
    assert bout.last("A", "attack").outcome == outcome


def test_an_attack_is_against_the_targets_ac():
    bout = Bout("AC: 11", "AC: 19").play(A_FIRST + ",2,2")
    assert (bout.ac("A"), bout.ac("B")) == (19, 11)


# Defences


@pytest.mark.parametrize(("defence", "level"), [("dodge", 16), ("parry", 14)])
def test_a_defence_must_be_higher_than_the_attack(defence, level):
    for die, points in ((level, (1, 0)), (level + 1, (0, 0))):
        assert Bout("", f"Defence: {defence}").play(f"{A_FIRST},16,{die}").points == points


def test_natural_rolls_are_not_special_in_a_defence_and_a_hopeless_one_is_rolled():
    assert Bout("Attack: 20", "Defence: dodge").play(A_FIRST + ",16,20").points == (1, 0)
    assert Bout("", "Defence: dodge|Athletics: 20").play(A_FIRST + ",16,1").points == (0, 0)


@pytest.mark.parametrize("skills", ["Athletics: 4|Acrobatics: 1", "Athletics: 1|Acrobatics: 4"])
def test_a_dodge_uses_the_better_skill(skills):
    assert Bout("", f"Defence: dodge|{skills}").play(A_FIRST + ",16,2").bonus("B", "dodge") == 4


def test_a_parry_adds_attack_to_hit_effects_and_2():
    bout = Bout("", "Defence: parry|Attack: 5|Stance: Counter").play("2,13,15,5,19,2")
    assert bout.bonus("B", "parry") == 5 + 2 + 2 + 2


def test_a_dodge_goes_back_to_a_fresh_approach_with_no_crowd_or_coaching():
    bout = Bout(COACH + "|Rally: Oda", "Defence: dodge").play("15,20,15 15,2,15,5,16,19")
    assert (str(bout.wanted), bout.favour) == ("A, Athletics: d20", (1, 0))
    assert bout.asked[0].what == "Approach"
    assert bout.play("2,2,15,5").bonus("A", "initiative") == 1


def test_a_parry_goes_back_to_initiative_with_every_effect_kept():
    bout = Bout("Stance: Counter", "Defence: parry").play("20,2,15 15,5,12,19")
    assert str(bout.wanted) == "A, initiative, with advantage: two d20s"
    assert bout.play("15 15,5,2").bonus("A", "attack") == 4


@pytest.mark.parametrize(
    ("lines", "attack", "defence"),
    [
        ("Athletics: 3", 16, "dodge"),
        ("Athletics: 2", 16, "parry"),
        ("Athletics: 3", 30, "parry"),  # neither can succeed
        ("Athletics: 40|Attack: 30", 16, "parry"),  # neither can fail
        ("Stance: Acrobatic", 16, "dodge"),  # 36% against 30%
        ("Stance: Acrobatic", 19, "parry"),  # 9.75% against 15%
        ("Stance: Acrobatic|Athletics: 6|Attack: 9", 16, "parry"),  # 75% each
    ],
)
def test_best_takes_the_likelier_defence_and_the_parry_if_equal(lines, attack, defence):
    bout = Bout(f"Attack: {attack - 10}", lines).play(A_FIRST + ",10")
    assert bout.next == ("B", defence)


def test_a_critical_hit_cannot_be_defended_except_by_house_rule():
    assert Bout("", "Attack: 30").play(A_FIRST + ",20,13").points == (1, 0)
    bout = Bout(criticals_can_be_defended=True).play(A_FIRST + ",20,19")
    assert (bout.points, bout.next) == ((0, 0), ("A", "initiative"))
    assert bout.play("15,5,20,18,12").position.verdict[:2] == (0, "knockout")


# Counterattacks


def test_counterattacks_chain_in_any_stance_and_can_be_defended():
    bout = Bout("Stance: Defensive", "Stance: Wild").play("2,2,19,2,2,2,2,2,2,19,2")
    assert [one.roll.who for one in bout.rolls if one.roll.what == "attack"] == list("ABABAB")
    assert (bout.rolls[-1].roll[:2], bout.points) == (("A", "parry"), (0, 1))


def test_declining_goes_back_to_initiative_with_every_effect_kept():
    bout = Bout("", "Counterattack: no").play("20,2,15 15,5,2")
    assert str(bout.wanted) == "A, initiative, with advantage: two d20s"
    assert bout.play("15 15,5,2").bonus("A", "attack") == 2


# Hits


@pytest.mark.parametrize(
    ("before", "after"),
    [("booing-cheering", (0, 0)), ("neutral-neutral", (1, 0)), ("cheering-booing", (1, -1))],
)
def test_a_hit_scores_raises_favour_and_silences_the_cheers_of_the_struck(before, after):
    bout = Bout("", OPEN, {"favour": before}).play(A_FIRST + ",17")
    assert (bout.points, bout.favour) == ((1, 0), after)
    swapped = Bout(OPEN, "", {"favour": "-".join(before.split("-")[::-1])}).play("2,2,5,15,17")
    assert (swapped.points, swapped.favour) == ((0, 1), after[::-1])


def test_after_a_hit_play_starts_at_the_crowd_and_effects_are_gone():
    bout = Bout(RALLY, OPEN).play("9,20,2,15 15,5,17")
    assert bout.next == ("A", "Oda works the crowd")
    assert bout.play("9,2,2,15,5,2").bonus("A", "attack") == 1


@pytest.mark.parametrize(
    ("favour", "save", "die", "out"),
    [
        *(("neutral", 3, 10, False), ("neutral", 3, 9, True), ("booing", 3, 10, True)),
        *(("cheering", 3, 9, True), ("neutral", 12, 1, False), ("neutral", -8, 20, True)),
    ],
)
def test_a_critical_hit_knocks_out_whatever_the_score_unless_saved(favour, save, die, out):
    at = {"points": "0-2", "favour": f"neutral-{favour}"}
    bout = Bout("", f"Con Save: {save}", at).play(f"{A_FIRST},20,{die}")
    assert (bout.points, bout.position.verdict) == ((1, 2), (0, "knockout", None) if out else None)


@pytest.mark.parametrize(("house", "hits"), [({}, 3), ({"points_to_win": 5}, 5)])
def test_the_winning_point_ends_the_fight_and_needs_no_save(house, hits):
    dice = f"{A_FIRST},17," * (hits - 1) + A_FIRST + ",20"
    result = tiltyard.match(*pair("", OPEN, **house), dice=dice)
    assert (result.winner, result.how) == ("A", "points")


def test_the_limit_on_passes_counts_attacks():
    result = tiltyard.match(*pair(pass_limit=3), dice=A_FIRST + ",2,2,2,tails")
    assert (result.winner, result.how) == ("B", "coin")


def test_the_story_tells_who_did_what():
    sheets = pair(RALLY + "|Approach: Insight", OPEN, points_to_win=1)
    result = tiltyard.match(*sheets, dice="2,20,2,5 5,15,2,19")
    told = [event for event in result.events if event.kind.startswith("spearfall.")]
    assert told[1:] == [
        events.Rallied("failure", "A", "Oda"),
        events.CrowdTurned("booing", "A", -1),
        events.Approached(
            "critical success", "A", "Insight", ("advantage on initiative", "+2 to hit")
        ),
        events.Approached("failure", "B", "Perception", ()),
        events.StanceTaken("Balanced", "A", "no modifiers"),
        events.StanceTaken("Balanced", "B", "no modifiers"),
        events.Seized("B", "A"),
        events.Swung("miss", "B", "A"),
        events.Countered("yes", "A", "B"),
        events.Swung("hit", "A", "B"),
        events.Defended("none", "B"),
        events.Landed("A", "B", 1),
        events.CrowdTurned("calmed", "A", 0),
    ]


# House rules


def test_every_number_is_a_house_rule():
    house = {"crowd_dc": 3, "coaching_dc": 4, "approach_dc": 5, "knockout_dc": 6}
    house |= {"cheering_bonus": 7, "booing_penalty": 8, "coaching_bonus": 9, "parry_bonus": 10}
    house |= {"critical_from": 18, "crowd_skill": "insight", "dodge_skills": ["Deception"]}
    house |= {"stances": {"Balanced": {"hit": 1}}, "approaches": {"Perception": {"hit": 3}}}
    first = "Teammate: Oda, Insight 1|Rally: Oda|Coach: Oda|Defence: dodge|Deception: 5"
    bout = Bout(first, "Teammate: Wat|Rally: Wat|Defence: parry", **house)
    bout.play("2,2,4,2,2,15,5,4,20,2,19,10,2")
    assert bout.bonus("A", "Perception") == 9 + 7
    assert bout.bonus("A", "attack") == 3 + 1 + 7
    assert bout.bonus("B", "parry") == 1 - 8 + 10
    assert Bout(first, **house).play("2,4,2,2,1,20,17").wanted.modifiers[0] == ("Deception", 5)
    assert Bout(**house).play("5,4,15,5,18,6").bonus("A", "attack") == 4
    assert Bout(**house).play(A_FIRST + ",18,5").position.verdict.how == "knockout"


def test_house_rules_may_add_an_approach_and_a_stance():
    house = {"approaches": {"Religion": {"ac": 5}}, "stances": {"Sly": {"enemy_initiative": -3}}}
    first, second = pair("Religion: 9|Approach: Religion|Stance: Sly", **house)
    story = tiltyard.match(first, second, seed=1).story()
    assert "(Religion: +5 AC)" in story
    assert "enemy's Sly stance 3" in story


@pytest.mark.parametrize(
    "house",
    [{"crowd_skill": "Juggling"}, {"approaches": {"Coach": {}}}, {"points_to_win": 101}],
)
def test_house_rules_that_cannot_be_played_are_refused(house):
    with pytest.raises(Refused):
        pair(**house)


# At the table


def test_each_choice_is_asked_at_its_moment_and_obeyed():
    bout = Bout("Teammate: Oda, Insight +3|Teammate: Wat")
    assert {side: list(one.options) for side, one in bout.asked.items()} == {
        0: ["nobody", "Oda", "Wat"]
    }
    assert len(bout.step("13", ("Wat", None)).asked[0].options) == 1 + 2 * 7
    assert list(bout.step("10", ("Oda: Insight", None)).asked) == [1]  # A must take Insight
    bout.step("10,13", (None, "Intimidation"))
    assert [len(one.options) for one in bout.asked.values()] == [6, 6]
    assert not bout.step("", ("Counter", "Acrobatic")).asked
    assert not bout.step("15,5").asked
    assert (bout.bonus("A", "initiative"), bout.bonus("B", "initiative")) == (2 - 2 - 2 + 1, -2)
    [(side, asked)] = bout.step("12").asked.items()
    assert (side, asked.what) == (1, "Defence against 17")
    assert [does[:3] for does in asked.options.values()] == ["28%", "25%", "tak"]
    [(side, asked)] = bout.step("16", (None, "parry")).step("15,5").step("2").asked.items()
    assert (side, asked.what) == (1, "Counterattack")
    assert bout.step("", (None, "no")).play("").next == ("A", "initiative")


def test_a_one_off_modifier_counts_in_the_total_that_the_defender_must_beat():
    bout = Bout().play(A_FIRST)
    dice = Roller(Given([Throw((12,), True, (("high ground", 4),))]))
    bout.position = match.advance(bout.fight, bout.position, (None, None), dice)
    assert bout.asked[1].what == "Defence against 16"


def test_the_score_shows_points_and_favour():
    bout = Bout(at={"points": "1-2", "favor": "booing-cheering"})
    scores = match.scores(bout.fight, bout.position)
    assert scores == ("1 point, crowd booing", "2 points, crowd cheering")
