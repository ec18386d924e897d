"""A field's name beside its option, as in "Stance: Counter" or "Insight for the approach"."""

from collections.abc import Sequence

from tiltyard.engine.reading.fields.vocabulary import OPTIONS
from tiltyard.engine.reading.tokens import FILLER, Token

LABEL = "label"  # the value of a field's name that has done its work
_TO_A_VALUE = {"COLON", "DASH", "ARROW", "OPEN", "LINE", "QUERY", "COMMA"}


def fields_of(word: Token) -> set[str]:
    """That a word of the game may be about."""
    return {field for field, _ in word.value} if isinstance(word.value, tuple) else {word.value}


def with_labels(tokens: Sequence[Token]) -> list[Token]:
    """The name says which field the option is of, and is then filler."""
    marked = list(tokens)
    places = [at for at, one in enumerate(tokens) if one.kind != FILLER]
    for n, at in enumerate(places):
        if tokens[at].kind not in OPTIONS:
            continue
        before = _past(marked, places[max(n - 2, 0) : n][::-1], _TO_A_VALUE)
        after = _past(marked, places[n + 1 : n + 3], {"OPEN"})
        for label in (x for x in (*before, *after) if marked[x].kind == "FIELD"):
            if value := tuple(x for x in tokens[at].value if x[0] == marked[label].value):
                marked[at] = tokens[at]._replace(kind="OPTION", value=value)
                marked[label] = marked[label]._replace(kind=FILLER, value=LABEL)
                break
        else:
            near = [tokens[x] for x in places[max(n - 2, 0) : n + 3]]
            marked[at] = _by_its_moment(tokens[at], near)
    return marked


def _by_its_moment(option: Token, near: Sequence[Token]) -> Token:
    """In "counter when he misses", the miss says which field is meant."""
    moments = {one.value for one in near if one.kind == "MOMENT"}
    return option._replace(value=tuple(x for x in option.value if x[0] in moments) or option.value)


def _past(tokens: Sequence[Token], places: Sequence[int], marks: set[str]) -> list[int]:
    """The first of the places that holds none of the marks, if there is one."""
    return [at for at in places if tokens[at].kind not in marks][:1]
