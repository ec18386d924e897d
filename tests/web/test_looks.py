import re
from importlib.resources import files

import pytest

from tiltyard.web.display import heraldry
from tiltyard.web.display.heraldry import METALS, arms

WEB = files("tiltyard.web")


def test_arms_keep_the_rule_of_tincture_and_mostly_differ():
    coats = [arms(f"Knight {number}", f"Land {number}") for number in range(500)]
    for coat in coats:
        beneath = coat.tincture if coat.upon else coat.field
        assert (coat.field in METALS) != (coat.tincture in METALS)
        assert (beneath in METALS) != (coat.charge_tincture in METALS)
    assert len({coat.blazon() for coat in coats[:121]}) > 110
    assert {coat.ordinary for coat in coats} == set(heraldry.ORDINARIES)
    drawn = re.findall(r'<symbol id="([^"]+)', WEB.joinpath("templates/emblems.html").read_text())
    assert {coat.charge for coat in coats} == set(drawn)


def test_the_homeland_gives_the_tinctures_and_the_name_the_design():
    aldo, kinsman, abroad = arms("Aldo", "Thule"), arms("Bram", "Thule"), arms("Aldo", "Avalon")
    assert (aldo.field, aldo.tincture) == (kinsman.field, kinsman.tincture)
    assert (aldo.ordinary, aldo.charge) == (abroad.ordinary, abroad.charge)
    assert len({aldo, kinsman, abroad}) == 3


def test_teammates_bear_different_arms_and_keep_them_when_others_enter():
    team = tuple((f"Knight {number}", "Salisbury") for number in range(121))
    assert len({arms(*one) for one in team}) < len(team)
    roll = heraldry.roll_of_arms(team)
    assert len(set(roll.values())) == len(team)
    assert heraldry.roll_of_arms(team[:60]).items() <= roll.items()


def luminance(colour):
    channels = (int(colour[at : at + 2], 16) / 255 for at in (0, 2, 4))
    linear = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in channels)
    return sum(weight * one for weight, one in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("dark", [False, True])
def test_text_has_the_contrast_of_wcag_aa(dark):
    css = WEB.joinpath("static/tiltyard.css").read_text()
    css = css if dark else css.partition("prefers-color-scheme")[0]
    palette = dict(re.findall(r"--(\w+): #(\w{6})", css)) | {"white": "ffffff"}
    pairs = [("cream", "night"), ("gold", "night"), ("white", "red")]
    for ground in ("page", "card", "well", "won"):
        pairs += [(text, ground) for text in ("ink", "soft", "accent", "good")]
    for pair in pairs:
        darker, lighter = sorted(luminance(palette[name]) + 0.05 for name in pair)
        assert lighter / darker >= 4.5, pair
