"""Which stance each bout, count and condition of a plan belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from tiltyard.engine.reading.words import SENTENCE_ENDS, Token, Unplaced

TESTS = {"score", "fact"}
_MARKS = {"mark", "if_not"}
# How firmly a link parts two stances. Below zero, it binds what is on either side.
_STRENGTH = {"COLON": -1, "DASH": 0.5, "ARROW": 0.5, "OPEN": 0.5, "CLOSE": 1, "OR": 1, "BUT": 2}
_STRENGTH |= {"SEMI": 3, "LINE": 3, "STOP": 4, "QUERY": 4}
_NUMBERED = {"bouts", "number"}
LABELS = {"bouts", "number", "span"}
_PREPOSITIONS = {"in", "on", "for", "at", "into", "the", "of", "by", "from", "during", "before"}
_JOINS = {"AND", "OR"}
_ASIDES = {"OPEN", "DASH", "BUT"}
_GOES_BACK = SENTENCE_ENDS | {"CLOSE", "ELSE", "IFNOT", "OR"}
_LEADS_ON = {"EXCEPT", "THEREUPON", "ALTERNATE"}


class Phrase(NamedTuple):
    rule: str  # of the grammar
    tokens: list[Token]

    @property
    def kind(self) -> str:
        return self.tokens[0].kind

    @property
    def sort(self) -> str:
        """What it tells of a stance."""
        if self.rule in TESTS or self.kind in ("IF", "UNLESS", "UNTIL"):
            return "when"
        return self.rule if self.rule in ("link", *_MARKS) else "where"


@dataclass
class Clause:
    """A stance, with all that is said of it."""

    stance: Phrase
    first: bool
    links: set[str] = field(default_factory=set)  # between it and the one before
    before: list[Phrase] = field(default_factory=list)
    after: list[Phrase] = field(default_factory=list)
    points_to: set[int] = field(default_factory=set)  # so many bouts that were just named
    replaces: str = ""  # the stance after "instead of"
    is_general: bool = False  # whether it has such a word as "whenever"

    @property
    def said(self) -> list[Phrase]:
        return [*self.before, *self.after]

    @property
    def opens_with(self) -> str:
        """The sort of the first thing that is said before the stance."""
        return next((one.sort for one in self.before if one.sort != "link"), "")

    @property
    def words(self) -> list[Token]:
        phrases = (*self.before, self.stance, *self.after)
        return [word for one in phrases if one.rule != "link" for word in one.tokens]

    def has(self, *kinds: str) -> bool:
        return any(one.kind in kinds for one in self.said)

    def unplaced(self, why: str) -> Unplaced:
        return Unplaced.of(self.words, why)


def attach(phrases: Sequence[Phrase]) -> list[Clause]:
    gaps: list[list[Phrase]] = [[]]
    clauses: list[Clause] = []
    for phrase in phrases:
        if phrase.rule in ("stance", "same"):
            clauses.append(Clause(phrase, not clauses))
            gaps.append([])
        elif phrase.rule == "replaced":
            if clauses and not any(one.rule == "link" for one in gaps[-1]):
                clauses[-1].replaces = phrase.tokens[1].value
        else:
            gaps[-1].append(phrase)
    if clauses:
        clauses[0].before, clauses[-1].after = gaps[0], gaps[-1]
    marks = {one.kind for gap in gaps[1:-1] for one in gap if one.rule == "link"} - _JOINS
    is_labelled = not marks and _start_of_label([x for x in gaps[0] if x.rule != "link"]) == 0
    for at, right in enumerate(clauses[1:], 1):
        gap = gaps[at]
        label = _start_of_label(gap) if is_labelled else None
        cut = _cut(clauses[at - 1], gap, gaps[at + 1]) if label is None else label
        clauses[at - 1].after, right.before = gap[:cut], gap[cut:]
        start = end = cut
        while start and gap[start - 1].rule == "link":
            start -= 1
        while end < len(gap) and gap[end].rule == "link":
            end += 1
        right.links = {one.kind for one in gap[start:end]}
    for clause in clauses:
        _check_is_near(clause)
    return clauses


def _start_of_label(gap: Sequence[Phrase]) -> int | None:
    """With no marks, as in "b1 lion b2 boar if up else eagle b3 ...", bouts open their clauses."""
    bare = (at for at, x in enumerate(gap) if x.rule in LABELS and not is_led_in(x))
    return next((at for at in bare if not (at > 1 and _joins_bouts(gap, at - 1))), None)


def is_led_in(place: Phrase) -> bool:
    return place.tokens[0].before in _PREPOSITIONS


def _check_is_near(clause: Clause) -> None:
    """What stands in another sentence, with no stance of its own, is not about this one."""
    ended = False
    for one in clause.after:
        ended |= one.kind in SENTENCE_ENDS
        if ended and one.sort in ("when", "where") and one.kind != "ALL":
            raise Unplaced.of(one.tokens, "it names no stance")
    if [one.kind for one in clause.before[-2:]] == ["AFTER", "OPEN"]:
        raise clause.unplaced("in that bout, or after it? Give the bouts by number")
    places = [x for x in clause.before if x.rule in _NUMBERED or x.kind in SENTENCE_ENDS]
    for one, end, _ in zip(places, places[1:], places[2:], strict=False):
        if one.rule in _NUMBERED and end.kind in SENTENCE_ENDS and not clause.has("EXCEPT"):
            raise Unplaced.of(one.tokens, "it names no stance")
    apart = TESTS | {"last_few"}  # as in "The final! Lion, Boar"
    for one, after in pairwise(x for x in clause.before if x.rule in apart or x.kind == "STOP"):
        if one.rule in apart and after.kind == "STOP" and not clause.has("EXCEPT", "UNLESS"):
            raise Unplaced.of(one.tokens, "it names no stance")


def _cut(left: Clause, gap: Sequence[Phrase], next_gap: Sequence[Phrase]) -> int:
    """How much of what stands between two stances belongs to the first."""
    said = [at for at, one in enumerate(gap) if one.rule != "link"]
    if not said:
        return 0
    numbers = {one.rule for one in (gap[0], gap[-1], *next_gap[:1])}
    listed = all(one.kind == "AND" or one.rule in numbers for one in gap)
    follows = next_gap and not any(one.sort == "where" for one in left.before)
    if listed and follows and numbers <= _NUMBERED:
        return len(gap)  # "Boar 3rd and 4th Lion 5th"
    if (aside := _start_of_aside(left, gap, next_gap)) is not None:
        return aside
    strength = {at: _strength(gap, at) for at in range(len(gap) + 1)}
    its_own = "where" in _own(next_gap, 0) and not any(x.sort == "where" for x in left.before)
    # After a mark, as in "Boar (4 and 5 become Lion)", bouts in a row are for one stance.
    marks = (at for at, one in enumerate(gap) if its_own or one.kind in _ASIDES | {"COLON"})
    start = 0 if gap[-1].kind in _ASIDES and "when" in _own(next_gap, 1) else next(marks, len(gap))
    strength |= {at: -2 for at in range(start + 1, len(gap)) if _joins_bouts(gap, at)}
    for at in (at for at in said if gap[at].rule in _MARKS):
        kind, rest = gap[at].kind, {one.kind for one in gap[at:]}
        if kind == "ALTERNATE" and not at and gap[1:] and gap[1].rule == "link":
            continue  # "Boar and Eagle alternating, Boar first"
        answers = kind == "UNLESS" and not rest & {"ELSE", "IF"} and not _opens_else(next_gap)
        if kind in _LEADS_ON - {"THEREUPON"} or answers or (kind == "IF" and "THEREUPON" in rest):
            return min(at, max(range(at + 1), key=lambda cut: (strength[cut] > 2, cut)))
    if max(strength.values()) <= 2:
        # A stance is not told its bouts, or its condition, both before and after.
        has = {one.sort for one in left.before if one.rule not in ("opener", "link", *_MARKS)}
        has -= {"where"} if left.has("ALL", "REST") else set()
        ends = gap[0].rule in ("opener", "closer") and gap[0].tokens[0].before != ","
        limit = next((at for at in said[ends:] if gap[at].sort in has), len(gap))
        strength = {at: firm for at, firm in strength.items() if at <= limit}
    most = max(strength.values())
    cuts = {sum(at < cut for at in said): cut for cut in strength if strength[cut] == most}
    if len(cuts) == 1:
        return max(cuts.values())
    sort = [gap[at].sort for at in said]
    turns = [n for n in cuts if 0 < n < len(said) and sort[n - 1] != sort[n]]
    first, last = min(cuts), max(cuts)
    own = _own(next_gap, most)
    if len(turns) == 1 and sort[-1] not in own and (most > 0 or first):
        return cuts[turns[0]]
    if any(one.sort == sort[0] for one in left.before) and first == 0:
        return cuts[0]
    if last == len(said) and (first > 0 or sort[-1] in own or own & _MARKS):
        return cuts[last]
    if first == 0 and (most > 0 or sort[0] == "where" or gap[said[-1]].rule in _MARKS):
        return cuts[0]
    words = [token for at in said for token in gap[at].tokens]
    raise Unplaced.of(words, "which stance is that for? Put a semicolon between them")


def _start_of_aside(left: Clause, gap: Sequence[Phrase], next_gap: Sequence[Phrase]) -> int | None:
    """In "Lion (if behind, Boar)" and "Lion in 4 - in 5, Boar", all after the mark is Boar's."""
    at = max((at for at, one in enumerate(gap) if one.kind in _ASIDES), default=len(gap))
    inside = gap[at + 1 :]
    if not inside or {one.kind for one in inside} & _GOES_BACK:
        return None
    supposes = inside[0].kind == "IF" and "when" not in _own(next_gap, 1)
    told = any(one.sort == "where" for one in (*left.before, *gap[:at]))
    opens = gap[at].kind == "OPEN" or inside[0].tokens[0].before in ("in", "the")
    told |= opens and "when" in _own(next_gap, 1)
    return at if supposes or (told and inside[0].sort == "where") else None


def _opens_else(gap: Sequence[Phrase]) -> bool:
    return bool(gap) and gap[0].kind in ("ELSE", "IF")


def _own(gap: Sequence[Phrase], firmness: float) -> set[str]:
    """The sorts of thing that are said straight after the next stance."""
    sorts = set()
    for one in gap:
        if one.rule != "link":
            sorts.add(one.sort)
        elif sorts or _STRENGTH.get(one.kind, 1) > firmness:
            break
    return sorts


def _joins_bouts(gap: Sequence[Phrase], at: int) -> bool:
    beside = [one.rule in _NUMBERED for one in gap[at - 1 : at + 2 : 2]]
    return gap[at].kind in ("AND", "COMMA") and beside == [True, True]


def _strength(gap: Sequence[Phrase], cut: int) -> float:
    """How good a place this is to part a gap: before the phrase at `cut`."""
    last = gap[cut - 1] if cut else None
    here = gap[cut] if cut < len(gap) else None
    if last and last.kind in ("IF", "UNLESS", "UNTIL"):
        return -2
    beside = [one.rule for one in gap[cut - 1 : cut + 2 : 2]] if cut else []
    if here and here.kind == "OR" and beside == ["score", "score"]:
        return -2
    if here and here.rule == "link":
        answers = here.kind == "THEN" and any(one.kind == "IF" for one in gap[:cut])
        if here.kind == "THEN" and last and last.rule == "link":
            return 1.5 if last.kind == "COMMA" and not answers else _STRENGTH.get(last.kind, 1)
        if answers:
            return 0.5
        if (
            here.kind == "COMMA"
            and cut
            and gap[cut + 1 :]
            and gap[cut + 1].tokens[0].value == "later"
        ):
            return 1.5
        if here.kind == "AND" and last and last.kind == "COMMA":
            return 1.25
        if here.kind == "COLON" and not cut:
            return -1
        return 1.5 if here.kind == "THEN" else _STRENGTH.get(here.kind, 1)
    if last and last.rule == "link":
        return -2  # the link itself is the place
    if here and last and here.tokens[0].value == "later" and last.sort == "where":
        return 0.75
    if here and here.kind in ("ELSE", "IFNOT", "LABEL"):
        ends = cut + 1 < len(gap) and gap[cut + 1].kind in SENTENCE_ENDS
        return 0.75 if (cut or here.kind == "LABEL") and not ends else 0
    return 0
