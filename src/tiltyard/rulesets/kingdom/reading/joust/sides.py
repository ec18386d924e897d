"""Whom a message's names and pronouns stand for: the sender, who needs no word, or the opponent."""

from collections.abc import Sequence

from tiltyard.engine.reading.tokens import FILLER, Token, speaks
from tiltyard.rulesets.kingdom.reading.vocabulary import JOUST

_PRONOUNS = {"he": "his", "she": "her"}


def with_sides(tokens: Sequence[Token], own: str, rival: str) -> list[Token]:
    """In a story, "she" is the sender's knight if it is she who rides. If not, it may be either."""
    sides = {own: FILLER, rival: "THEY"}
    pronouns: dict[str, str] = {}
    if not speaks(tokens):
        riders = {one.said for one in JOUST.with_senses(tokens, "riders") if one.kind == "RIDER"}
        pronouns = {word: FILLER for one in riders for word in (one, _PRONOUNS[one])}
        told = any(one.value == own or one.said in JOUST.set("story") for one in tokens)
        if not riders and (told or JOUST.fits("story", tokens)):
            pronouns = dict.fromkeys(_PRONOUNS, "EITHER")

    def kind(one: Token) -> str:
        is_named = one.kind == "PERSON"
        return sides.get(one.value, "KNIGHT") if is_named else pronouns.get(one.said, one.kind)

    return [one._replace(kind=kind(one)) for one in tokens]
