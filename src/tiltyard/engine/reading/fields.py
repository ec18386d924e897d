"""Orders that choose among the options of a sheet's order fields, in a player's own words."""

import inspect
import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

from tiltyard.engine.orders import Order
from tiltyard.engine.reading.grammar import phrases
from tiltyard.engine.reading.parts import (
    DETERMINERS,
    OTHERS,
    PREPOSITIONS,
    WHO,
    is_a_noun,
    is_anothers,
    says_i,
)
from tiltyard.engine.reading.remarks import REMARK_OR_ORDER, judges, versions, without_remarks
from tiltyard.engine.reading.words import (
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    Meaning,
    Token,
    Unplaced,
    Vocabulary,
    kinds,
    slips,
    split,
    word_list,
)
from tiltyard.errors import Refused
from tiltyard.sheets import Field, Form
from tiltyard.text import listing, unknown

_ANCHORS = {"FIELD", "OPTION", "PERSON"}
_LINKS = LINKS | {"PLUS", "LABEL"}
_NEGATIONS = {"NOT", "NO", "NOBODY", "INSTEAD"}
_ANSWERS = {"YES", "NO", "NOT", "NOBODY"}
_GIVEN_A_JOB = {"PERSON", "FIELD"}
_COURTESIES = {"thanks", "cheers", "luck", "sorry"}
_TO_DO = "say what each person is to do, in a sentence of its own"
_YES_OR_NO = {"yes", "no"}


def read_fields(form: Form[Any], text: str, names: Collection[str], lineup: str) -> Order:
    tokens = _vocabulary(form).with_people(names, over={"FILLER", OTHER}).tokens(text)
    plan: dict[str, str] = {}
    try:
        tokens = without_remarks(tokens, _ANCHORS)
        for force, words in versions(tokens, _ANCHORS):
            new = _plan(form, text, words, lineup)
            if "all" in force and plan.keys() - new.keys():
                raise Unplaced.of(words, "what does it replace? Write the changed order in full")
            plan |= new
    except Unplaced as error:
        named = [x for x in tokens if x.kind in _ANCHORS and not error.start <= x.start < error.end]
        raise error.refusal(text, (text[x.start : x.end] for x in named)) from None
    if not plan:
        raise unknown("order", text, [x for one in form.orders for x in (one.name, *one.options)])
    return Order(plan, slips=slips(text, tokens))


@lru_cache(maxsize=16)
def _vocabulary(form: Form[Any]) -> Vocabulary:
    options: dict[str, list[tuple[str, str]]] = defaultdict(list)
    names: dict[str, Meaning] = {}
    for field in form.orders:
        for name in (field.name, *field.aliases):
            names |= dict.fromkeys(_forms(name), ("FIELD", field.name))
        for option in field.options.keys() - _YES_OR_NO - {"none"}:
            for word in _forms(option):
                options[word].append((field.name, option))
    named = {word: ("OPTION", tuple(sorted(set(fits)))) for word, fits in options.items()}
    for key, listed in _other_words(form).items():
        name, _, value = key.partition(": ")
        meaning: Meaning = ("OPTION", ((name, value),)) if value else ("FIELD", name)
        meaning = ("VAGUE", None) if key == "unclear" else meaning
        if key == "unclear" or form.find(name):
            names |= dict.fromkeys(listed.split(", "), meaning)
    words = word_list(__package__, "fields")
    own = " ".join(x for one in form.orders for x in (one.name, *one.options.keys() - {"none"}))
    also = re.findall(r"\w{4,}", own.lower())
    frames = [({"FIELD", "OPTION"}, _ANCHORS | _ANSWERS)]
    return Vocabulary(words, named, names, also=also, frames=frames)


def _other_words(form: Form[Any]) -> dict[str, str]:
    """A rule set may list more words for its orders, in a file beside its form."""
    path = Path(inspect.getfile(type(form))).with_name("order_words.toml")
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}


def _forms(name: str) -> Iterator[str]:
    """A word as it may be inflected: "rallies", "dodging" or "merciful"."""
    word = name.lower()
    yield word
    stems = {
        word.removesuffix("e"),
        word.removesuffix("ce") + "d" if word.endswith("nce") else word,
    }
    for stem in stems:
        yield from (stem + ending for ending in ("", "ing", "es", "ly"))
    if word.endswith("y"):
        yield from (word[:-1] + ending for ending in ("ies", "iful"))


def _plan(form: Form[Any], text: str, tokens: Sequence[Token], lineup: str) -> dict[str, str]:
    fields = {one.name: one for one in form.orders}
    plan: dict[str, str] = {}
    players: list[str] = []
    waiting: list[Token] = []  # fields that were named with no value, as in "wild stance"
    last = ""  # the field that this sentence last gave a name
    for rule, words in phrases(__package__, "fields", _ready(fields, text, tokens, lineup)):
        field = next((fields[x.value] for x in words if x.kind == "FIELD"), None)
        person = next((x.value for x in words if x.kind == "PERSON"), "")
        if rule == "answer":
            raise Unplaced.of(words, "which order does it answer?")
        if rule == "link":
            last = "" if words[0].kind in SENTENCE_ENDS else last
        elif person and (field.name if field else last or lineup) == lineup:
            players.append(person)
            last, place = lineup, words[-1].value if "ORD" in kinds(words) else len(players)
            if not last or place != len(players) or kinds(words) & {*_NEGATIONS, "OWNER"}:
                raise Unplaced.of(words, "name them in their order" if last else "to do what?")
        elif person and (not field or field.options or "ORD" in kinds(words)):
            raise Unplaced.of(words, "give each order one name")
        else:
            last = field.name if field and person else last
            for name, value in _values(fields, field, words):
                key = f"{words[0].value}'s {name}" if words[0].kind == "OWNER" else name
                if not value:
                    waiting.append(words[0]._replace(value=key, meant=name, end=words[-1].end))
                elif plan.setdefault(key, value) != value:
                    raise Refused(f"{key} is given twice, as {plan[key]} and {value}; keep one")
    if players and plan.setdefault(lineup, ", ".join(players)) != ", ".join(players):
        raise Refused(f"{lineup} is given twice; keep one")
    if unanswered := [one for one in waiting if one.value not in plan]:
        options = fields[unanswered[0].meant].options
        raise Unplaced.of(unanswered[:1], f"choose {listing(options, 'or')}" if options else "who?")
    return plan


def _values(
    fields: dict[str, Field], field: Field | None, words: Sequence[Token]
) -> Iterator[tuple[str, str]]:
    found, last = kinds(words), words[-1]
    negations = sum(one.kind in _NEGATIONS for one in words)
    if negations > 1:
        raise Unplaced.of(words, "say yes or no")
    if last.kind == "OPTION":
        fits = [one for one in last.value if field and one[0] == field.name]
        if field and not fits and not field.options and last.said == "best":
            yield field.name, field.read(last.said)
            return
        if field and not fits:
            yield from _values(fields, field, words[: -2 if "IS" in found else -1])
            negations = 0
        if len(fits := fits or last.value) > 1:
            ways = listing((f'"{name}: {value}"' for name, value in fits), "or")
            raise Refused(f'"{last.said}" could mean {ways}; write one of those')
        if not negations:
            yield fits[0]
        elif "INSTEAD" not in found:
            yield fits[0][0], ""
    elif field and last.kind == "PERSON":
        yield field.name, field.read("no" if negations else last.value)
    elif field and (field.options.keys() >= _YES_OR_NO or (not field.options and found & _ANSWERS)):
        yield field.name, "" if last.kind == "IS" else field.read("no" if negations else "yes")
    elif field:
        yield field.name, "none" if negations and "none" in field.options else ""


def _ready(
    fields: dict[str, Field], text: str, tokens: Sequence[Token], lineup: str
) -> list[Token]:
    """The tokens that matter, with people's names picked out."""
    kept: list[Token] = []
    speaks = says_i(tokens)
    for sentence in split(tokens, SENTENCE_ENDS):
        if not kinds(sentence) & _ANCHORS:
            if kinds(sentence) & {"ELSE", "UNLESS"} or _is_a_lone_label(sentence):
                raise Unplaced.of(sentence, "it names no order")
            if not (kept and kept[-1].kind == "IS"):
                continue
        _check_is_definite(sentence)
        _check_names(sentence)
        for clause in split(_with_labels(sentence), _LINKS):
            words = _with_names(fields, text, clause, lineup)
            others = [one for one in words if one.kind == OTHER]
            reason = clause[-1].said == "so" and (others or clause[0].said in ("he", "she", "they"))
            if kinds(words) & _ANCHORS and (reason or judges(clause, {"FIELD", "OPTION"})):
                raise Unplaced.of(clause, REMARK_OR_ORDER)
            if speaks and _is_told_of_another(clause) and "PERSON" not in kinds(words):
                raise Unplaced.of(clause, WHO)
            _check_frame(clause)
            if not kinds(words) & _ANCHORS and others:
                if len(others) == 1 and len(clause) <= 2 and clause[-1].kind != "COLON":
                    raise Unplaced.of(others, "it is no order")
                words = words[-1:] if words[-1].kind in _LINKS else []
            for at, one in enumerate(words[1:], 1):
                if one.kind == OTHER and words[at - 1].kind == "IS":
                    options = fields[words[at - 2].value].options
                    raise unknown(words[at - 2].value.lower(), text[one.start : one.end], options)
            kept += _answers([x for x in words if x.kind not in ("FILLER", OTHER, "WHEN", "TIMES")])
    return kept


def _is_told_of_another(clause: Sequence[Token]) -> bool:
    """As "Bram shows no mercy" is, in a message whose sender is "I"."""
    subject = clause[0].said in ("he", "she") or (clause[0].kind == OTHER and clause[0].capital)
    acts = any(one.said.partition(" ")[0].endswith("s") for one in clause[1:2])
    return subject and acts and bool(kinds(clause) & {"FIELD", "OPTION"})


def _check_frame(clause: Sequence[Token]) -> None:
    """Refuse "the crowd goes wild", "a wild grin" and "at the mercy of the dice"."""
    named = [at for at, one in enumerate(clause) if one.kind in ("FIELD", "OPTION")]
    if named and is_anothers(clause[: named[0]], clause[named[0] :]):
        raise Unplaced.of(clause, WHO)
    pairs = {(x.kind, y.kind) for x, y in pairwise(x for x in clause if x.kind != "FILLER")}
    if kinds(clause) & {"PERSON", "COLON", "IS"} or pairs & {
        ("FIELD", "OPTION"),
        ("OPTION", "FIELD"),
    }:
        return
    for at in named:
        after = [x for x in clause[at + 1 :] if x.said not in ("the", "his", "her")][:1]
        thing = clause[at].before in DETERMINERS and " " not in clause[at].said
        thing &= clause[at - 1].before in PREPOSITIONS - {"with"} or any(
            x.said in OTHERS for x in after
        )
        credited = any(one.said in ("from", "by") for one in after) and clause[at].kind == "OPTION"
        lead = [x for x in clause[:at] if x.kind != "FILLER" and clause[at].kind == "FIELD"]
        may_deny = any(one.kind == OTHER and not one.capital for one in lead[-1:])  # "I shun it"
        if thing or credited or may_deny or any(map(is_a_noun, after)):
            raise Unplaced.of(clause, REMARK_OR_ORDER)


def _is_a_lone_label(sentence: Sequence[Token]) -> bool:
    return (
        [one.kind for one in sentence[:2]] == [OTHER, "COLON"]
        and len(sentence) > 2
        and (bool(kinds(sentence) & _ANSWERS))
    )


def _check_is_definite(sentence: list[Token]) -> None:
    """Refuse a condition, unless it only says when the choice comes up, as "when he misses"."""
    for at, one in enumerate(sentence):
        if one.kind in ("IF", "WHEN", "UNLESS", "UNTIL", "ELSE"):
            rest = split(sentence[at:], _LINKS)[0]
            if one.kind in ("IF", "WHEN") and kinds(rest[1:]) <= {"FILLER"} | _LINKS:
                sentence[at] = one._replace(kind="WHEN")
            else:
                raise Unplaced.of(rest, "this game's orders hold for the whole match")


def _check_names(sentence: Sequence[Token]) -> None:
    """Refuse "Ann and Abe rally", "Ann: wild" and "thanks, Ann", which may not say who plays."""
    words = [one for one in sentence if one.kind != "FILLER" or one.said in _COURTESIES]
    said = " ".join(one.kind for one in words if not (one.kind == "FIELD" and one.said[-1] == "s"))
    if re.search("PERSON (AND PERSON FIELD|(COLON|DASH|OPEN) OPTION)|FILLER COMMA PERSON", said):
        raise Unplaced.of(sentence, _TO_DO)


def _with_labels(sentence: Sequence[Token]) -> list[Token]:
    """A colon or a dash after a field's name leads to its value."""
    marked = list(sentence)
    for at, one in enumerate(sentence[:-1]):
        if one.kind in ("COLON", "DASH", "ARROW") and at and sentence[at - 1].kind == "FIELD":
            marked[at] = one._replace(kind="IS")
        elif one.kind == "COLON" and kinds(sentence[max(at - 1, 0) : at + 2]) >= _GIVEN_A_JOB:
            marked[at] = one._replace(kind="FILLER")  # "Oda: rally"
        elif one.kind == "OR" and kinds(sentence[:at]) & _NEGATIONS:
            marked[at] = one._replace(kind="NOT")
    return marked


def _answers(words: list[Token]) -> list[Token]:
    """In "mercy no", the answer follows the field."""
    ends = [one for one in words if one.kind not in _LINKS]
    marked: list[Token] = []
    for at, one in enumerate(words):
        follows = marked and marked[-1].kind == "FIELD" and one.kind in _ANSWERS
        if follows and ends[-1].kind in _ANSWERS and ends[0].kind not in _ANSWERS:
            marked.append(one._replace(kind="IS"))
        if not (one.kind == "FIELD" and at and words[at - 1][:2] == one[:2]):
            marked.append(one)
    return marked


def _with_names(
    fields: dict[str, Field], text: str, clause: Sequence[Token], lineup: str
) -> list[Token]:
    """A field with no options takes a name: after it, or before it as in "Oda rallies"."""
    words = [x for x in clause if x.kind != "FILLER" and not _is_greeted(x, clause)]
    for at, (one, after) in enumerate(pairwise([*words])):
        typed = text[one.start : one.end]
        owns = one.kind in ("PERSON", OTHER) and typed.lower().endswith(("'s", "\u2019s"))
        if owns and after.kind == "FIELD" and lineup:
            words[at] = one._replace(kind="OWNER", value=one.value or typed[:-2])
    for at, one in enumerate(words):
        if one.kind != "FIELD" or fields[one.value].options:
            continue
        start = at + 1 + (kinds(words[at + 1 : at + 2]) == {"IS"})
        doer = at - 1 - (kinds(words[at - 1 : at]) <= _NEGATIONS | {"YES"})
        if (
            doer >= 0
            and words[doer].kind == "PERSON"
            and kinds(words[max(doer - 2, 0) : doer]) <= {"OPTION"}
        ):
            words.insert(at, words.pop(doer))
        elif run := list(takewhile(lambda x: x.kind == OTHER, words[start:])):
            name = text[run[0].start : run[-1].end]  # the game says if there is no such person
            words[start : start + len(run)] = [run[0]._replace(kind="PERSON", value=name)]
    jobs = {at for at, x in enumerate(words) if x.kind == "FIELD" and not fields[x.value].options}
    idle = any(x.kind == "PERSON" and not jobs & {at - 1, at - 2} for at, x in enumerate(words))
    if idle and kinds(words) - _LINKS - {"PERSON", "ORD"}:
        raise Unplaced.of(clause, _TO_DO)
    return words


def _is_greeted(token: Token, clause: Sequence[Token]) -> bool:
    return token.kind == "PERSON" and token.before in _COURTESIES and token in clause[-2:]
