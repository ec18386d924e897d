"""A message as clauses, and whom each is about."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from tiltyard.engine.reading.clauses import is_a_question
from tiltyard.engine.reading.fields.clause import Clause, Sentence
from tiltyard.engine.reading.fields.names import OWN_NAME, RIVAL, THEY, is_the_sender
from tiltyard.engine.reading.fields.vocabulary import FIELDS, MENTIONED
from tiltyard.engine.reading.tokens import (
    FILLER,
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    kinds,
    speaks,
    split,
)
from tiltyard.errors import Refused

MOST_CLAUSES = 300
_SUPPOSES = {"IF", "CONCEDES"}
_AFTER_A_MOMENT = {FILLER, OTHER, "HINT", "MOMENT", "LIMIT", "NUM", "ORD", *LINKS}


def clauses_in(tokens: Sequence[Token], hero: Token | None) -> list[Clause]:
    clauses: list[Clause] = []
    for said in split(tokens, SENTENCE_ENDS):
        sentence = Sentence(kinds(said), is_a_question(said))
        for words in (words for run in split(said, LINKS) for words in _parted(run)):
            clause = Clause(words, sentence, clauses[-1] if clauses else None, _subject(words))
            clauses.append(clause)
            sentence.clauses.append(clause)
    if len(clauses) > MOST_CLAUSES:
        raise Refused(f"an order may have {MOST_CLAUSES} clauses; leave out some of the story")
    _resolve_pronouns(clauses, hero, None if speaks(tokens) else hero)
    return clauses


def hero_of(tokens: Sequence[Token]) -> Token | None:
    """The sender's name, if the message is a story: "Aldo grins", but not "Aldo: Wild"."""
    names = ((x, y) for x, y in pairwise(tokens) if x[:2] == (FILLER, OWN_NAME))
    return next((x for x, y in names if _is_a_verb(y) or y.said == ","), None)


def goes_on_with_a_verb(clause: Clause) -> bool:
    """As "and dodges" does, so that its subject is an earlier clause's."""
    return not clause.subject and _is_a_verb(clause.tokens[0])


def _parted(run: Sequence[Token]) -> Iterator[list[Token]]:
    """A condition needs no comma on either side: "press if he falls", "if he falls I press"."""
    words: list[Token] = []
    for word in run:
        if words and (word.kind in _SUPPOSES or _ends_a_condition(words, word)):
            yield words
            words = []
        words.append(word)
    yield words


def _ends_a_condition(words: Sequence[Token], word: Token) -> bool:
    is_a_subject = word.kind == FILLER and (word.said == "i" or word.value == OWN_NAME)
    if words[0].kind == "CONCEDES":
        return is_a_subject and len(words) > 1
    is_whole = words[0].kind == "IF" and any(one.kind == "MOMENT" for one in words)
    return is_whole and (is_a_subject or word.said == "he" or word.kind not in _AFTER_A_MOMENT)


def _subject(words: Sequence[Token]) -> Token | None:
    """The last one named before any word of an order: "I" in "against Bram I dodge"."""
    receives = "SWITCH" in kinds(words) and any(x.said in FIELDS.set("receives") for x in words)
    subject = None
    for at, word in enumerate(takewhile(lambda x: x.kind not in MENTIONED, words)):
        is_an_object = receives or word.before in FIELDS.set("before_an_object")
        if word.kind == "PERSON":
            is_an_object &= bool(subject)  # "to Oda" may be all that a job's clause says
        elif word[:2] == (FILLER, RIVAL) and subject:  # "Aldo salutes Bram"
            is_an_object |= not any(map(_follows_a_subject, words[at + 1 : at + 2]))
        is_another = word.kind == "PERSON" or word[:2] in ((FILLER, RIVAL), (FILLER, THEY))
        if is_the_sender(word) or (is_another and not is_an_object):
            subject = word
    return subject


def _follows_a_subject(word: Token) -> bool:
    return word.kind in MENTIONED or word.said == "to" or _is_a_verb(word)


def _is_a_verb(word: Token) -> bool:
    """In the third person."""
    first = word.said.partition(" ")[0]
    is_inflected = first.endswith("s") and first not in FIELDS.set("not_verbs")
    return is_inflected or first in ("will", "shall", "can")


def _resolve_pronouns(clauses: Sequence[Clause], hero: Token | None, named: Token | None) -> None:
    """A "he" is the subject before, or at first the one `named`. After "I" it is someone else."""
    mates: set[str] = set()
    for clause in clauses:
        subject = None if clause.kinds & _SUPPOSES else clause.subject
        if subject and subject.value != THEY:
            is_a_name = subject.value == OWN_NAME and hero
            named = subject if is_a_name or not is_the_sender(subject) else None
        elif subject and named:
            is_near = any(named in one.tokens for one in clause.earlier())
            may_be_either = named.kind == "PERSON" and len(mates) > 1 and not is_near
            clause.subject = subject if may_be_either else named
        mates |= {one.value for one in clause.tokens if one.kind == "PERSON"}
