"""The words of a sheet's order fields: their names, their options, and what a rule set adds."""

import inspect
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from tiltyard.engine.reading.fields.idioms import Idiom, idiom_in
from tiltyard.engine.reading.tokens import Meaning
from tiltyard.engine.reading.word_list import WordList
from tiltyard.engine.reading.words import Vocabulary
from tiltyard.sheets import Field, Form

FIELDS = WordList(__package__)
OPTIONS = frozenset({"OPTION", "SWITCH"})
NAMED = OPTIONS | {"FIELD", "JOB"}
MENTIONED = NAMED | {"MENTION"}
ANSWERS = frozenset({"YES", "NO", "NOBODY"})
_PLAIN_OPTIONS = {"yes", "no", "none"}  # which name no field


def is_a_switch(field: Field) -> bool:
    return field.options.keys() >= {"yes", "no"}


def is_a_job(field: Field) -> bool:
    """Its value is a person."""
    return not field.options


@lru_cache(maxsize=16)
def for_form(form: Form[Any]) -> tuple[Vocabulary, list[Idiom]]:
    meanings: dict[str, Meaning] = {}
    for field, value, words in _listed(form):
        for word in words:
            meanings[word] = _meaning(field, value, meanings.get(word))
    listed = " ".join(x for x, (kind, _) in meanings.items() if kind in NAMED)
    idioms = [idiom_in(words, meanings.pop(words)) for words in [*meanings] if " + " in words]
    names = [x for one in form.orders for x in (one.name, *one.options.keys() - _PLAIN_OPTIONS)]
    jobs = (word for one in form.orders if is_a_job(one) for word in _forms(one.name))
    names += [word for word in jobs if word.endswith(("es", "ing"))]
    also = {*re.findall(r"\w{4,}", " ".join(names).lower()), *FIELDS.set("misspelt")}
    also |= {*re.findall(r"\w{7,}", listed)}
    also |= {word for idiom in idioms for word in idiom.parts[-1] if len(word) > 4}
    frames = [(NAMED, NAMED | ANSWERS | {"PERSON", "OWNER", "NOT", "IF", "PLAIN"})]
    return Vocabulary(FIELDS.meanings, meanings, also=also, frames=frames), idioms


def _meaning(field: Field | None, value: str, known: Meaning | None) -> Meaning:
    """An option's value is each field and option that it may be. A SWITCH may be a yes or a no."""
    if not field:
        return "UNCLEAR", None
    if value in ("when", "hint"):
        return known or ("MOMENT" if value == "when" else "HINT", field.name)
    if not (value or is_a_switch(field)):
        return "JOB" if is_a_job(field) else "FIELD", field.name
    others = known[1] if known and known[0] in OPTIONS else ()
    each = tuple(sorted({*others, (field.name, value or "yes")}))
    return "SWITCH" if any(one in ("yes", "no") for _, one in each) else "OPTION", each


def _listed(form: Form[Any]) -> Iterator[tuple[Field | None, str, list[str]]]:
    """Words for a field, or for one of its values. A rule set may list more, beside its form."""
    for field in form.orders:
        yield field, "", [word for name in (field.name, *field.aliases) for word in _forms(name)]
        for option in field.options.keys() - _PLAIN_OPTIONS:
            yield field, option, [*_forms(option)]
    path = Path(inspect.getfile(type(form))).with_name("order_words.toml")
    for key, listed in (tomllib.loads(path.read_text("utf-8")) if path.exists() else {}).items():
        name, _, value = key.partition(": ")
        if key == "unclear" or form.find(name):
            yield form.find(name), value, [*map(str.strip, listed.split(","))]


def _forms(name: str) -> Iterator[str]:
    """A word as it may be inflected: "rallies", "dodging" or "merciful"."""
    word = name.lower()
    yield word
    endings = ("", "ing", "ly") if word.endswith("y") else ("", "ing", "ly", "es")
    yield from (word.removesuffix("e") + ending for ending in endings)
    if word.endswith("y"):
        yield from (word[:-1] + ending for ending in ("ies", "iful"))
