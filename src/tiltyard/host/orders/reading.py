"""A player's words, where the host reads them and not the game."""

import re

from tiltyard.engine import Order, Question
from tiltyard.engine.game import AnyTournament
from tiltyard.text import fold

_AS_USUAL = re.compile(
    r"(?:hi|hello|hey)?(?:just)?(?:use|follow|goby)?(?:my|the)?"
    r"(?:(?:same)?asusual|usual|standing(?:orders?)?|defaults?|ready|pass)"
    r"(?:please|pls)?(?:thanks|thankyou|thx|cheers)?"
)


def says_as_usual(text: str) -> bool:
    return bool(_AS_USUAL.fullmatch(fold(text)))


def read_answer(question: Question, text: str) -> tuple[str, tuple[str, ...]]:
    """The one option that a message names, and any slips. If it names none, the text as it is."""
    if fold(text) in map(fold, question.options):
        return text, ()
    from tiltyard.engine.reading.answers import answer_in  # it takes a moment to load

    return answer_in(text, question.options, question.what.split()[0])


def read_standing(tournament: AnyTournament, text: str) -> Order:
    """A whole set of standing orders: `Field: value`, or in any words that an order takes."""
    text = tournament.own_words(text)
    if fold(text) in ("", "none"):
        return Order()
    form, plan, words = tournament.form, {}, []
    for clause in re.split(r"(?<=[;\n])", text):
        label, colon, value = clause.partition(":")
        field = form.find(label) if colon else None
        if field in form.orders and not fold(value):
            continue
        if field and field in form.orders and not field.options:
            plan[field.name] = field.read(value.strip("; \n"))
        else:
            words.append(clause)
    order = tournament.parse_order("".join(words)) if fold("".join(words)) else Order()
    return Order(order.as_standing() | plan, slips=order.slips)
