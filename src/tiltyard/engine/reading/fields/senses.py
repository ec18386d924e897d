"""A message as tokens, each in the sense that the words around it give it."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from tiltyard.engine.reading.fields.idioms import with_idioms
from tiltyard.engine.reading.fields.labels import fields_of, with_labels
from tiltyard.engine.reading.fields.names import OWN_NAME, RIVAL, with_names, with_sides
from tiltyard.engine.reading.fields.quotations import with_quotations
from tiltyard.engine.reading.fields.vocabulary import FIELDS, for_form
from tiltyard.engine.reading.tokens import FILLER, LINKS, OTHER, Token, split
from tiltyard.engine.reading.word_list import ENGLISH
from tiltyard.sheets import Field, Form
from tiltyard.text import unknown

_MENU = re.compile(r"[(\[]\w+(?: ?[/|] ?\w+)+[)\]](?= ?[:=])")  # a form's, as in "Mercy (Y/N): Y"
_SIGNED = re.compile(r"(?:(?![-~]).*\n)+[-~\u2013\u2014] ?\w+")  # its only dash is on its last line


def tokens_of(
    form: Form[Any], text: str, sides: tuple[str, str], mates: Collection[str], has_owners: bool
) -> list[Token]:
    vocabulary, idioms = for_form(form)
    vocabulary = vocabulary.with_people({*mates, *sides} - {""}, over={FILLER, OTHER, "PLAIN"})
    tokens = vocabulary.tokens(_MENU.sub(lambda menu: " " * len(menu[0]), text))
    who = {x: side for x, side in zip(sides, (OWN_NAME, RIVAL), strict=True) if x not in mates}
    tokens = with_names(text, with_idioms(with_sides(tokens, who), idioms), has_owners)
    if has_owners and _SIGNED.fullmatch(text) and tokens and tokens[-1].kind == "PERSON":
        tokens[-1] = tokens[-1]._replace(kind="UNCLEAR")  # in a team, a lone name is sent to fight
    tokens = FIELDS.with_senses(with_quotations(text, tokens), "plain")
    tokens = with_labels(FIELDS.with_senses(ENGLISH.with_senses(tokens)))
    return FIELDS.with_senses(tokens, "unanswered")


def check_values(text: str, tokens: Sequence[Token], fields: Mapping[str, Field]) -> None:
    """An unknown word is no option: "Stance: Wombat", "Wombat stance", "Mercy: half"."""
    pairs = [
        (label, value)
        for label, mark, value in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if mark.kind == "COLON" and (label.kind == "SWITCH" or _is_a_lone_field(label, fields))
    ]
    for clause in split(tokens, LINKS):
        match [one for one in clause if one.kind not in LINKS]:
            case [value, label] if _is_a_lone_field(label, fields):
                pairs.append((label, value))
    for label, value in (one for one in pairs if one[1].kind == OTHER):
        field = fields[min(fields_of(label))]
        raise unknown(field.name.lower(), text[value.start : value.end], field.options)


def _is_a_lone_field(word: Token, fields: Mapping[str, Field]) -> bool:
    return word.kind == "MENTION" and word.value in fields
