"""Dry runs, ordering ahead, quotes in a batch, and orders read by the fields of a sheet."""

import random
import re

import pytest
from helpers import cli, cli_json
from host.hosted import sheets

from tiltyard import Refused
from tiltyard.host import Viewer, verify


def test_a_dry_run_says_what_is_meant_and_enters_nothing(start):
    host = start(sheets(8, events=False))
    before = host.version()
    tried = host.dry_run("Aldo", "Egale x4 then Lion. Boar in bout 5 if behind")
    assert tried.meaning["stances"]["level"] == ["Eagle"] * 4 + ["Lion"]
    assert tried.meaning["stances"]["behind"] == ["Eagle"] * 4 + ["Boar"]
    assert tried.receipt.slips == ('read "Egale" as Eagle',)
    assert host.version() == before
    host.advance(force=True)
    meaning = host.dry_run("Edda", "sell my horse, buy a Plain horse, and pray").meaning
    wanted = {"action": "attend services", "buy": ["Plain"], "sell": ["War"]}
    assert wanted.items() <= meaning.items()


def test_the_dry_run_command(start):
    save = start().path
    said = cli_json("order", save, "Aldo", "- Lion\n- Boar", "--dry-run")
    assert said["stances"]["ahead"] == ["Lion"] + ["Boar"] * 4
    assert "choose one" in cli("order", save, "Aldo", "Lion or Boar", "--dry-run", code=1).stderr
    cli("order", save, "Aldo", "Lion", "--dryrun", code=2)
    assert "Aldo" in cli_json("status", save)["waiting_on"]


def test_orders_given_ahead_wait_for_their_turn_and_count_once(start):
    host = start(sheets(8, events=False))
    assert host.order("Edda", "Boar").ahead
    assert not host.order("Edda", "train Eye").replaced
    assert host.order("Edda", "train Muscle").replaced
    assert host.view(Viewer("Edda")).orders_ahead == ["Stances: Boar", "train Muscle"]
    assert host.view(Viewer("Finn")).orders_ahead == host.view().ready == []
    host.advance(force=True)
    assert host.view().ready == ["Edda"]
    host.advance(force=True)
    assert host.view().tournament.sheets["Edda"].muscle == 2
    assert host.view(Viewer("Edda")).orders["Edda"].text == "Stances: Boar"
    assert "Edda" not in host.advance(force=True).act.absent
    assert host.view().ready == []
    host.undo()
    assert host.view().ready == ["Edda"]
    assert verify(host.view().export())


def test_an_action_given_ahead_must_say_what_or_whom(start):
    host = start(sheets(8, events=False))
    for order, cause in (
        ("court a maiden", "courting|whom"),
        ("I'll train", "which of .* to train"),
    ):
        with pytest.raises(Refused, match=cause):
            host.order("Edda", order)
    assert host.view(Viewer("Edda")).orders_ahead == []


def test_an_order_for_the_turn_itself_comes_before_one_given_ahead(start):
    host = start(sheets(8, events=False))
    host.order("Edda", "train Eye", ahead=True)
    host.advance(force=True)
    host.order("Edda", "share time")
    assert host.view(Viewer("Edda")).orders["Edda"].text == "share time"


def test_no_action_sets_the_standing_one_aside_for_a_day(start):
    usual = dict.fromkeys(("Edda", "Finn"), "Rest Day: train Eye")
    host = start(sheets(8, standing=usual, events=False))
    host.advance(force=True)
    before = dict(host.view().tournament.sheets)
    assert host.order("Edda", "no action and no purchases").order == "no action"
    host.advance(force=True)
    after = host.view().tournament.sheets
    assert (after["Edda"], after["Finn"].eye) == (before["Edda"], before["Finn"].eye + 1)
    assert verify(host.view().export())
    for standing in ("no action", "Rest Day: no action"):
        with pytest.raises(Refused, match="no action"):
            host.set_standing_orders("Edda", standing)


def test_a_batch_may_mix_orders_for_now_and_for_later(start):
    host = start(sheets(8, events=False))
    receipts, errors = host.orders("Edda: Boar\nAldo: lion\nwait no, eagle\nFinn: train eye")
    assert [(one.order, one.ahead) for one in receipts] == [
        ("Stances: Boar", True),
        ("Stances: Eagle", False),
        ("train Eye", True),
    ]
    assert (errors, host.view().ready) == ([], ["Aldo"])


@pytest.mark.parametrize(
    "message",
    [
        "From: Aldo\n[quote=bram]Lion[/quote]\nBoar",
        "From: Aldo\n[quote=bram]\nBram: Lion\n[/quote]\nBoar",
        "Aldo: [quote=bram]Lion[/quote] Boar",
        "Aldo:\n[quote=bram]Lion[/quote]\nBoar",
        "Aldo: Boar\n[quote=bram]Lion[/quote]",
        "[quote=aldo]\n[quote=bram]Lion[/quote]\nBoar\n[/quote]",
        "[quote=aldo][quote=bram]Lion[/quote]Boar[/quote]",
        "Aldo - Today at 9:14 PM\n> Bram: Lion\nBoar",
        "Aldo:\n> Lion, Lion\nBoar",
        "From: Aldo\nOn Monday, Bram wrote:\n> Lion\nBoar",
        "From: Aldo\nBoar\n\n-----Original Message-----\nFrom: Bram\nLion",
        "Aldo wrote:\nBram wrote:\n[quote]Lion[/quote]\nBoar",
        "Aldo:\n1. Boar\n2. ~~Lion~~ Boar\n3. Boar\n4. Boar\n5. Boar",
    ],
)
def test_what_a_message_quotes_is_nobodys_order(start, message):
    host = start()
    host.order("Bram", "Eagle")
    receipts, errors = host.orders(message)
    assert (errors, [one.name for one in receipts]) == ([], ["Aldo"])
    assert {*receipts[0].order.removeprefix("Stances: ").split(", ")} == {"Boar"}
    assert host.view(Viewer("Bram")).orders["Bram"].text == "Stances: Eagle"


@pytest.mark.parametrize(
    "header", ["From: Aldo", "Aldo:", "Aldo wrote:", "Aldo - Today at 9:14 PM"]
)
@pytest.mark.parametrize(
    "quoted",
    ["Quote from: Bram on Today at 08:00", "Bram wrote:", "Bram said:", "Bram wrote: Mon 8:00 am"],
)
def test_a_quote_with_no_end_is_refused_and_changes_no_order(start, header, quoted):
    host = start()
    host.order("Bram", "Eagle")
    receipts, (error, *_) = host.orders(f"{header}\n{quoted}\nLion\n\nBoar")
    assert (receipts, "where does the quote" in error) == ([], True)
    assert host.view(Viewer("Bram")).orders["Bram"].text == "Stances: Eagle"


def test_the_receipt_tells_when_a_later_message_replaces_one_in_the_same_paste(start):
    receipts, _ = start().orders("Aldo wrote:\nLion\nBram wrote:\nBoar\nAldo wrote:\nEagle")
    assert [(one.order, one.replaced) for one in receipts] == [
        ("Stances: Eagle", True),
        ("Stances: Boar", False),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Insight, Wombat stance", "no stance called Wombat"), ("wild if behind", "no conditions")],
)
def test_a_refusal_names_an_unknown_option_or_a_condition(start, text, cause):
    with pytest.raises(Refused, match=cause):
        start(sheets(2, "spearfall")).order("Aldo", text)


def test_standing_orders_take_the_wording_of_an_order(start):
    host = start(sheets(2, standing={"Bram": "Stances: lion x2 then boar, eagle if I lead by 3"}))
    assert host.view(Viewer("Bram")).standing_orders["Bram"] == {
        "Stances": "Lion, Lion, Boar, Boar, Boar, but Eagle if ahead by 3 or more"
    }
    receipt = host.set_standing_orders("Aldo", "Boar if behind, else Lion; Rest Day: go to church")
    assert receipt.order == "Stances: Lion; When Behind: Boar; Rest Day: attend services"


def test_a_condition_may_name_either_knight_of_the_joust(start):
    host = start(sheets(4))

    def behind(text):
        return host.dry_run("Aldo", text).meaning["stances"]["behind"][-1]

    assert behind("Lion. Boar if Bram leads") == behind("Lion. Boar if Aldo trails") == "Boar"
    assert behind("Lion. Boar if I'm ahead of Bram") == "Lion"
    with pytest.raises(Refused, match="Cora"):
        behind("Lion. Boar if Cora leads")


SPEARFALL = {
    "wild stance, insight approach, parry": "Stance: Wild; Approach: Insight; Defence: parry",
    "Hi! I'll go Wild and dodge everything. No counterattacks.": (
        "Stance: Wild; Defence: dodge; Counterattack: no"
    ),
    "Have Oda rally the crowd. Counter when he misses.": "Rally: Oda; Counterattack: yes",
    "**Stance** - ~~Wild~~ Balanecd\nCoach: oda\nRally: nobody": (
        "Stance: Balanced; Coach: Oda; Rally: nobody"
    ),
    "parry, wait no, dodge": "Defence: dodge",
    "Go wild. Get Oda to work the crowd. Best of luck!": "Stance: Wild; Rally: Oda",
    "use the best tactics": "Tactics: best",
    "Defence: none": "Defence: none",
    "Insight, Counter": "Approach: Insight; Stance: Counter",
    "counter stance, no counter-attacks": "Stance: Counter; Counterattack: no",
    "don't counter, parry instead of dodging": "Counterattack: no; Defence: parry",
    "Wild if I'm losing": None,
    "dodge or parry": None,
    "Stance: Reckless; Approach: Insight": None,
    "don't dodge": None,
    "Wild for 2 rounds": None,
    "Wild stance. Don't lock that in yet": None,
    "I hate dodging. Wild stance": None,
    "Bram goes wild so I parry": None,
    "The crowd goes wild. Parry": None,
    "You dodge, I'll go wild": None,
    "He dodges. I go wild": None,
    "Aldo parries with a wild grin": None,
    "Thanks for the insight! Parry": "Defence: parry",
    "Wielding his spear, Aldo parries": "Defence: parry",
    "Thanks Oda! Wild stance please": "Stance: Wild",
    "My orders: Wild stance": "Stance: Wild",
    "Great performance from everyone. Parry": "Defence: parry",
    "I'll counter on misses": "Counterattack: yes",
    "counter: no": "Counterattack: no",
    "I decline all counterattacks": "Counterattack: no",
    "I shun counterattacks": None,
    "parry and counter": None,
    "Counterattack only while I'm in the lead": None,
    "Oda: rally": "Rally: Oda",
    "Remove Oda as coach": None,
    "Leave out the counterattack": "Counterattack: no",
    "To counter that, wild stance": None,
    "To counter his reach, wild stance": "Stance: Wild",
    "I want to dodge rather than parry.": "Defence: dodge",
    "Perception (+2 AC)\nDefensive (-2 init, +2 AC)": "Approach: Perception; Stance: Defensive",
    "> Defence?\nDodge\n> Counterattack?\nYes": None,
    "athletics and perception together, balanced": None,
    "Aldo takes a defensive stance, ready to turn aside each thrust.": None,
    "Aldo goes Wild. Each time a spear goes wide, he answers with a thrust of his own.": None,
    "Defensive. Skip the crowd phase": None,
    "+order Athletics/Wild": "Approach: Athletics; Stance: Wild",
    "Bram will probably go Wild, so I'm taking Defensive": "Stance: Defensive",
    "counter when Bram misses": "Counterattack: yes",
    "Oda botched the rally. Parry.": None,
    "Oda rallies with Performance": None,
    "Screw counterattacks. Wild": None,
    "Never miss a chance to counter": None,
    "His stance: Wild\nMy defence: parry": None,
    "Opponent: Wild, dodge\nMe: Insight": None,
    "Against wild, parry": None,
    "I'll dodge the counterattack": None,
    "Wild stance for the first exchange": None,
    "Oda rallies, I coach": None,
    "Insight, reckless, parry": None,
    "I'd like Oda to rally, she has +6 Performance": None,
    "wild stnce, no coutners": "Stance: Wild; Counterattack: no",
    "I'd rather parry than dodge": "Defence: parry",
    "go wild on match point only": None,
    "what does Tactics: best actually do": None,
    "[x] Parry\n[ ] Counterattack": None,
}
PENDRAGON = {
    "Bram shows no mercy. I pull my blows": None,
    "Aldo shows no mercy": "Mercy: no",
    "I show mercy, but don't pull my blows": "Mercy: yes; Pull Blows: no",
    "Spare him. Strike with full force.": "Mercy: yes; Pull Blows: no",
    "No mercy!": "Mercy: no",
    "Mercy no, pull blows yes": "Mercy: no; Pull Blows: yes",
    "Sir Aldo will be merciful, pulling his blows.": "Mercy: yes; Pull Blows: yes",
    "> Mercy: yes\nmercy: n": "Mercy: no",
    "mercy only if he showed it first": None,
    "Mercy: sometimes": None,
    "Make Bram pull his blows.": None,
    "Pull blows. Should Bram tumble, no pity": None,
    "Pull blows. When Bram tumbles, Aldo is on top of the wretch": None,
    "Bram pulls his blows. Mercy: no": None,
    "Give Bram mercy and pull blows": "Mercy: yes; Pull Blows: yes",
    "Let Bram get back on his feet": "Mercy: yes",
    "Blows are pulled no matter what he does.": "Pull Blows: yes",
    "No mercy this time, he's counting on it.": "Mercy: no",
    "I won't hold back my blows.": "Pull Blows: no",
    "I swing with everything I have. No mercy": "Pull Blows: no; Mercy: no",
    "Everything I have. No mercy": "Pull Blows: no; Mercy: no",
    "no to both, mercy and pulling": None,
    "pull my blows and let him stnad": "Pull Blows: yes; Mercy: yes",
    "Aldo pulls each blow, and will offer Bram a hand should he tumble.": None,
    "I won't hit a man while he's down": "Mercy: yes",
    "Show mercy, and attack him while he's down": None,
    "I'd like to pull my blows": "Pull Blows: yes",
    "| Mercy | yes |\n| Pull Blows | no |": "Mercy: yes; Pull Blows: no",
    "Aldo checks his arm on every cut. Bram will get no time to rise.": None,
    "blows pulled, fallen opponent allowed to stand": "Pull Blows: yes; Mercy: yes",
    "Pull blows. A fallen foe gets nothing from me": None,
    "hard hits, but he always gets to stand back up": None,
    "Put Bram down as pulling his blows": None,
    "If Bram goes down I let him get back up.": "Mercy: yes",
    "+orders mercy=yes pull blows=no": "Mercy: yes; Pull Blows: no",
    "Mercy?": None,
    "Mercy \u2705\nPull blows \u274c": None,
    "Mercy :x:": None,
    "stop pulling blows": "Pull Blows: no",
    "Mercy is for the weak": None,
    "Mercy is a bad idea here": None,
    "Cancel my mercy order": None,
    "Sir Kay denies him mercy": None,
    "Sir Kay pulls down his visor. Show mercy.": None,
    "Pull/mercy: no": None,
    "Mercy, no. Pull blows, yes.": "Mercy: no; Pull Blows: yes",
    "Mercy\nNo\nPull blows\nYes": "Mercy: no; Pull Blows: yes",
    "NO. MERCY.": None,
    "No mercy/pulling": None,
    "Don't:\n- show mercy\n- pull blows": None,
    "Mercy: no. Same for pulling blows.": None,
    "Withhold mercy": None,
    "Mercy be damned": None,
    "I'm done pulling blows": None,
    "Show mercy /s": None,
    "He pulls his blows. No mercy": None,
    "I usually show mercy. Not this time.": None,
    "Mercy me, what a draw! Full strength.": None,
    "no to both mercy and pulling blows": "Mercy: no; Pull Blows: no",
    "Both mercy and pull blows should be no": None,
    "I've been pulling blows all tournament. That ends now": None,
    "Keep the mercy, lose the pulled blows": "Mercy: yes; Pull Blows: no",
    "[tr][td]Mercy[/td][td]No[/td][/tr]": "Mercy: no",
    "The marshal asked us all to hold back": None,
    "My ruthless foe awaits. Pull blows": "Pull Blows: yes",
    "Pull blows, at the mercy of the dice": None,
    "Aldo pulls on his helm and shows mercy": "Mercy: yes",
}


@pytest.mark.parametrize(("rules", "cases"), [("spearfall", SPEARFALL), ("pendragon", PENDRAGON)])
def test_any_games_orders_are_read_by_its_sheets_fields(start, rules, cases):
    host = start(sheets(2, rules))

    def read(text):
        try:
            return host.dry_run("Aldo", text).receipt.order
        except Refused:
            return None

    assert {text: read(text) for text in cases} == cases
    assert all(read(proper) == proper for proper in cases.values() if proper)


@pytest.mark.parametrize(("rules", "cases"), [("spearfall", SPEARFALL), ("pendragon", PENDRAGON)])
def test_shuffled_words_are_refused_or_read_back_the_same(start, rules, cases):
    tournament, luck = start(sheets(2, rules)).view().tournament, random.Random(5)
    words = re.findall(r"\w+|\S", " ".join(cases))
    accepted = 0
    for _ in range(600):
        try:
            order = tournament.parse_order(" ".join(luck.choices(words, k=luck.randint(1, 6))))
        except Refused:
            continue
        accepted += 1
        assert tournament.parse_order(str(order)) == order
    assert accepted > 30
