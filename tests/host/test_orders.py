"""Dry runs, ordering ahead, and quotes in a batch."""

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
