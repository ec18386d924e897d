"""A coat of arms for each entrant: tinctures from the homeland, the design from the name."""

import hashlib
import random
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

METALS = {"or": "#e9b93a", "argent": "#f7f4ea"}
COLOURS = {
    "gules": "#b3202c",
    "azure": "#1f4f9e",
    "vert": "#1d7044",
    "sable": "#26221f",
    "purpure": "#6c2d7e",
}
_PAINT = METALS | COLOURS

MOST_DRAWS = 50  # a team of hundreds may use up the designs in its tinctures

Bearer = tuple[str, str]  # a name and a homeland
Spots = tuple[tuple[int, int, int], ...]  # each charge's centre and size, on a 60 by 70 shield


class Ordinary(NamedTuple):
    path: str
    around: Spots = ()  # room for charges on the field
    upon: Spots = ()  # and on the ordinary itself


_THREE = ((16, 16, 17), (44, 16, 17), (30, 47, 19))
ORDINARIES = {
    "": Ordinary("", _THREE),
    "a fess": Ordinary(
        "M0 24h60v16H0z", ((16, 13, 14), (44, 13, 14), (30, 53, 15)), ((17, 32, 12), (43, 32, 12))
    ),
    "a chevron": Ordinary(
        "M0 46 30 18l30 28v16L30 34 0 62z", ((13, 14, 15), (47, 14, 15), (30, 53, 15))
    ),
    "a bend": Ordinary(
        "M-4-2 10-6l56 60-14 14L-6 8z",
        ((45, 15, 16), (19, 49, 13)),
        ((13, 13, 12), (28, 28, 12), (42, 44, 12)),
    ),
    "a pale": Ordinary("M20 0h20v70H20z", (), ((30, 14, 14), (30, 33, 14), (30, 52, 14))),
    "a chief": Ordinary(
        "M0 0h60v22H0z", ((30, 42, 28),), ((13, 12, 13), (30, 12, 13), (47, 12, 13))
    ),
    "a cross": Ordinary("M23 0h14v23h23v14H37v33H23V37H0V23h23z", ((12, 12, 13), (48, 12, 13))),
    "a saltire": Ordinary(
        "M0 0h9l21 22L51 0h9v9L39 31l21 23v17L30 40 0 71V54l21-23L0 9z", (), ((30, 31, 13),)
    ),
    "a pile": Ordinary("M7 0h46L30 64z", (), ((30, 16, 19),)),
    "a chief indented": Ordinary(
        "M0 0h60v15l-7.5 9-7.5-9-7.5 9-7.5-9-7.5 9-7.5-9-7.5 9L0 15z",
        ((30, 44, 26),),
    ),
    "a bordure": Ordinary("M0 0h60v70H0zM9 9v22q0 20 21 30 21-10 21-30V9z", ((30, 31, 29),)),
}
# Each has its outline in templates/emblems.html.
CHARGES = ("mullet", "crescent", "lozenge", "tower", "fleur-de-lis", "crown", "cinquefoil", "sword")


class Arms(NamedTuple):
    field: str
    ordinary: str
    tincture: str  # the ordinary's
    charge: str
    upon: bool  # whether the charges lie on the ordinary
    charge_tincture: str

    @property
    def spots(self) -> Spots:
        ordinary = ORDINARIES[self.ordinary]
        return ordinary.upon if self.upon else ordinary.around

    def blazon(self) -> str:
        number = len(self.spots)
        plural = "fleurs-de-lis" if self.charge == "fleur-de-lis" else f"{self.charge}s"
        charges = (f"a {self.charge}", f"two {plural}", f"three {plural}")[number - 1]
        charges += f" {self.charge_tincture}"
        ordinary = f"{self.ordinary} {self.tincture}"
        if self.upon:
            charges = f"on {ordinary} {charges}"
        elif self.ordinary:
            charges = f"{ordinary} {'between' if number > 1 else 'and'} {charges}"
        return f"{self.field.title()}, {charges}"


def _lots(text: str) -> random.Random:
    return random.Random(hashlib.sha256(text.encode(errors="replace")).digest())


def _draw(lots: random.Random, among: list[str]) -> str:
    return among[int(lots.random() * len(among))]  # the one method that Python keeps stable


def _against(tincture: str) -> list[str]:
    """The rule of tincture: never metal on metal, nor colour on colour."""
    return list(COLOURS if tincture in METALS else METALS)


def arms(name: str, homeland: str = "", redraw: int = 0) -> Arms:
    land, lots = _lots(f"of {homeland or name}"), _lots(name + "\n" * redraw)
    field = _draw(land, list(_PAINT))
    tincture = _draw(land, _against(field))
    ordinary = _draw(lots, list(ORDINARIES))
    _, around, upon = ORDINARIES[ordinary]
    on_it = bool(upon) and (not around or lots.random() < 0.5)
    charge = _draw(lots, list(CHARGES))
    charge_tincture = _draw(lots, _against(tincture if on_it else field))
    return Arms(field, ordinary, tincture, charge, on_it, charge_tincture)


def bearer(sheet: object) -> Bearer:
    """A team serves as the homeland in a game that has teams."""
    homeland = getattr(sheet, "homeland", None) or getattr(sheet, "team", None) or ""
    return getattr(sheet, "name", str(sheet)), homeland


@lru_cache(maxsize=64)
def roll_of_arms(field: tuple[Bearer, ...]) -> dict[Bearer, Arms]:
    """Whoever would bear the arms of an earlier entrant draws again."""
    roll: dict[Bearer, Arms] = {}
    taken: set[Arms] = set()
    for one in field:
        coats = (arms(*one, redraw) for redraw in range(MOST_DRAWS))
        roll[one] = next((coat for coat in coats if coat not in taken), None) or arms(*one)
        taken.add(roll[one])
    return roll


@lru_cache(maxsize=2048)
def shield(coat: Arms) -> Markup:
    """The arms as SVG. It holds none of the user's text."""
    path = ORDINARIES[coat.ordinary].path
    charges = "".join(
        f'<use href="#{coat.charge}" x="{x - size / 2:g}" y="{y - size / 2:g}"'
        f' width="{size}" height="{size}"/>'
        for x, y, size in coat.spots
    )
    return Markup(
        f'<svg class="shield" viewBox="0 0 60 70" aria-hidden="true"><title>{coat.blazon()}</title>'
        f'<g clip-path="url(#heater)"><path d="M0 0h60v70H0z" fill="{_PAINT[coat.field]}"/>'
        f'<path d="{path}" fill="{_PAINT[coat.tincture]}"/>'
        f'<g fill="{_PAINT[coat.charge_tincture]}">{charges}</g></g><use href="#rim"/></svg>'
    )
