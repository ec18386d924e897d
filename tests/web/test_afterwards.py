"""The desk's inventions, the sequel and the chronicle."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from web.hall import sheet_texts

import tiltyard
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.knight import Lance
from tiltyard.rulesets.kingdom.sequel import knight_for


def finish(host):
    while not host.view().champion:
        host.advance(force=True)
    return host.view().champion


def test_the_closing_post_offers_the_record_and_names_no_command(hall):
    finish(hall.tournament())
    visitor = hall.visitor().get("/t/1/story")
    assert "verify every die" in visitor.text and "tiltyard verify" not in visitor.text
    assert visitor.page.select_one("article a")["href"] == "/t/1/record.json"


def test_the_desk_seeds_and_invents(hall):
    host = hall.tournament(draw=False)
    host.add_stock(1)
    names = list(host.view().ids)
    gm = hall.owner().get("/t/1/gm").send("/draw", seeded="on", pairings="\n".join(names))
    assert host.view().tournament.pairs == [(names[1], names[2])]
    gm.get("/t/1/gm/invent").send("/note", text="<b>Hear</b> this")
    gm.send("/amend", {"house-bouts": "7"}, reason="why")
    gm.send("/event", event="Murder Most Foul", reason="why")
    gm.send("/give", name=names[0], prize="Spur: +1 Eye", reason="why")
    gm.send("/latecomer", sheet=sheet_texts()[3])
    now = host.view().tournament
    assert (now.house.bouts, now.event, len(now.sheets)) == (7, "Murder Most Foul", 4)
    assert now.sheets[names[0]].artifacts == ("Spur",)
    assert "<b>Hear</b> this" in gm.get("/t/1/story").text


@pytest.mark.long
def test_the_desk_opens_a_sequel_to_which_the_links_lead(hall):
    host = hall.tournament(name="Spring")
    token = hall.site.links.for_players(host, [name := next(iter(host.view().ids))])[name]
    champion = finish(host)
    gm = hall.owner().get("/t/1/gm").send("/sequel", {"carry-purses": "on"})
    assert gm.path == "/t/2/gm"
    old, new = (one.view().tournament.sheets[champion] for one in (host, hall.save.tournament(2)))
    assert (new.ducats, new.renown) == (old.ducats, old.renown - 1)
    assert f"Past champions: {champion} (Spring)" in gm.get("/t/2/story").text
    assert hall.visitor().open(token).path.startswith("/t/2/")
    assert "already" in gm.get("/t/1/gm").send("/sequel", status=422).text


@pytest.mark.long
def test_a_series_in_files_keeps_its_links_and_its_champions(hall, tmp_path):
    host = hall.tournament(name="Spring")
    token = hall.site.links.for_players(host, [name := next(iter(host.view().ids))])[name]
    first = finish(host)
    with pytest.raises(Refused, match="carry over"):
        tiltyard.sequel(host, tmp_path / "two", carry=["wounds"])
    with tiltyard.sequel(host, tmp_path / "two", carry="all") as two:
        second = finish(two.tournament())
        tiltyard.verify(two.tournament().view().export())
        with tiltyard.sequel(two.tournament(), tmp_path / "three") as three:
            roll = three.tournament().view().entries(1, 1)[0].act.champions
            assert roll == [("Spring", first), ("Spring 2", second)]
            assert type(hall.site)(three).links.find(token).entrant == name


def test_what_a_knight_takes_to_a_sequel():
    entered = tiltyard.example_sheets("kingdom")[0].changed(lances=(Lance("Teak"),))
    house, passing = entered.house, {"maiden": "Lady A", "blessings": ("Eye",), "poisoned": True}
    gains = {
        "training": {"eye": 9, "renown": 5},
        "gear": {"lances": (Lance("Spruce"),), "artifacts": ("Hunter's Ring",), "steed": "Plain"},
        "purses": {"ducats": 4321},
    }
    now = entered.changed(**passing, **gains["training"], **gains["gear"], **gains["purses"])
    assert knight_for(house, now, entered, ()) == entered
    for what, kept in gains.items():
        assert knight_for(house, now, entered, [what]) == entered.changed(**kept)
    assert knight_for(house, now.changed(lances=()), entered, ["gear"]).lances == entered.lances
    no_teak = house.changed({"woods": {"Teak": False}})
    assert knight_for(no_teak, now, entered, ()).lances == now.lances


def test_the_chronicle_stands_alone_and_is_a_spectators_even_for_the_gm(hall, tmp_path):
    host = hall.tournament(draw=False, hide_stock=True)
    host.add_stock(2)
    host.draw()
    host.advance(force=True)
    tiltyard.chronicle(hall.save, folder := tmp_path / "pages")
    hall.visitor().get("/t/1/gm/chronicle.zip", 403)
    archive = ZipFile(BytesIO(hall.owner().client.get("/t/1/gm/chronicle.zip").data))
    assert {"index.html", "match-1.html", "luck.html"} < {one.name for one in folder.iterdir()}
    for page in folder.glob("*.html"):
        assert archive.read(f"chronicle/{page.name}") == page.read_bytes()
        for tag in BeautifulSoup(page.read_bytes(), "html.parser").select("[href], [src]"):
            assert (folder / (tag.get("href") or tag["src"]).partition("#")[0]).exists()
    assert '"seed"' not in (folder / "record.json").read_text()
    with pytest.raises(Refused, match="holds other things"):
        tiltyard.chronicle(hall.save, tmp_path)
