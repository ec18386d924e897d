"""A plan's tokens made ready for its grammar: flourishes go, and words of two senses take one."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from tiltyard.engine.reading.words import (
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
    word_set,
)

CONDITIONS = {"IF", "UNLESS", "UNTIL"}
LEADS = {"AHEAD", "BEHIND", "UP", "DOWN"}
FACTS = {"LASTLANCE", "THEIRLAST", "BROKEN", "THEIRBROKEN", "SCORED", "THEIRSCORED"}
TESTS = {"AHEAD", "BEHIND", "LEVEL"} | FACTS
PLACES = {"NUM", "ORD", "LABEL", "REST", "ELSE", "OPENER", "CLOSER", "LAST", "NEXT", "EXCEPT"}
_SPANS = {"BOUT", "ALL", "COUNT", "THEN", "ONWARD", "MIDDLE", "AFTER", "ODD", "EVEN"}
WHERE = CONDITIONS | TESTS | PLACES | _SPANS
_FIRM_PLACES = {"LABEL", "ELSE", "REST", "NUM", "OPENER"}  # even far from any stance
_MARGINS = {"ATLEAST", "ATMOST", "OVER", "UNDER", "EXACTLY", "ORMORE", "ORLESS", "PLUS"}
_BOUT_NAMES = {("BOUT", "NUM"), ("ORD", "BOUT"), ("LAST", "BOUT"), ("LAST", "NUM")}
_PLACE_WORDS = {"BOUT", "NUM", "ORD", "OPEN"}
_BY = ("by", "of", "a", "just", "only", "even")  # may stand between a lead and its size
_DEPENDS = "a plan can depend on the bout, the points and the lances"
_ANSWERS = word_set(__package__, "joust", "answers")
_OBJECTS = {"him", "her", "them", "things"}  # an unknown word before one of these is a verb


def ready(tokens: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    """The tokens to parse, and unknown words that may have been meant for stances."""
    kept: list[Token] = []
    strays: list[Token] = []
    begun = False  # whether a stance has been named
    for sentence in split(_with_ranges(tokens), SENTENCE_ENDS):
        rides, is_a_flourish = "STANCE" in kinds(sentence), _is_a_flourish(sentence)
        leads_in = begun and rides  # words before this sentence's stance may say when to ride it
        for clause in split(sentence, LINKS):
            end = [one for one in clause[-1:] if one.kind in LINKS]
            words = clause[: len(clause) - len(end)]
            words = _with_implied(words, kept)
            others = [one for one in words if one.kind == OTHER]
            numbered = kinds(words) >= {"BOUT", "NUM"}
            if "STANCE" in kinds(words):
                _check_conditions(words)
                verbs = {x for x, after in pairwise(words) if after.said in _OBJECTS}
                placed = kinds(words) & (PLACES | TESTS | {"ALL"})
                strays += [one for one in others if not placed and one not in verbs]
            elif rides and "again" in (x.said for x in words) and not (others or numbered):
                raise Unplaced.of(words, "name the stance")
            elif others or "VAGUE" in kinds(words):
                heading = bool(end) and end[0].kind == "COLON"
                _check_flourish(words, rides or (heading and begun))
                in_a_list = (
                    rides or sentence[-1].kind == "LINE" or (kept and kept[-1].kind == "LINE")
                )
                lone = len(others) == 1 and in_a_list and not heading
                strays += others if lone or leads_in or (heading and begun) else ()
                words = []
            elif _is_a_statement(clause, kept):
                raise Unplaced.of(words, 'if that is a condition, write "if"')
            elif _says_nothing(clause, rides or begun) or is_a_flourish:
                words = []
            kept += _senses(words) + end
            begun |= "STANCE" in kinds(words)
            leads_in &= "STANCE" not in kinds(words)
    return _joined(_with_bans(kept)), strays


def with_inclusives(tokens: Sequence[Token]) -> list[Token]:
    """ "Until bout 3 (inclusive)" leaves no doubt about bout 3."""
    marked = list(tokens)
    for at, one in enumerate(tokens):
        after = [x.said for x in tokens[at + 1 : at + 6] if x.kind not in _PLACE_WORDS]
        if one.kind == "UNTIL" and after[:1] == ["inclusive"]:
            marked[at] = one._replace(kind="TO")
    return marked


def with_evens(tokens: Sequence[Token]) -> list[Token]:
    """Beside "odd", "even" is said of bouts and not of the score, unless it has an "if"."""
    marked: list[Token] = []
    has_odds = "ODD" in kinds(tokens)
    for clause in split(tokens, LINKS):
        of_bouts = has_odds and not kinds(clause) & CONDITIONS
        marked += [x._replace(kind="EVEN") if of_bouts and x.said == "even" else x for x in clause]
    return marked


def with_headings(tokens: Sequence[Token]) -> list[Token]:
    """In "Behind? Boar", the question is the heading of its answer."""
    marked: list[Token] = []
    begun = False
    for sentence, answer in pairwise([*split(tokens, SENTENCE_ENDS), []]):
        found = kinds(sentence)
        pairs = {(one.kind, after.kind) for one, after in pairwise(sentence)}
        heads = found & TESTS or pairs & _BOUT_NAMES or found <= LEADS | {"QUERY"}
        asks = sentence[-1].kind == "QUERY" and len(sentence) > 1 and "STANCE" not in found
        if (heads or (begun and OTHER in found)) and asks and "STANCE" in kinds(answer):
            sentence[-1] = sentence[-1]._replace(kind="COLON")
        begun |= "STANCE" in found
        marked += sentence
    return marked


def _with_ranges(tokens: Sequence[Token]) -> list[Token]:
    marked = list(tokens)
    for at, (one, after) in enumerate(pairwise(tokens[1:]), 1):
        reaches = after.kind in ("NUM", "ORD") or (after.kind == "BOUT" and after.start == one.end)
        if one.kind == "DASH" and tokens[at - 1].kind in ("NUM", "ORD") and reaches:
            marked[at] = one._replace(kind="TO")
    return marked


def _is_a_statement(clause: Sequence[Token], earlier: Sequence[Token]) -> bool:
    """In "all Boar, I need to catch up", the last words are a reason and no condition."""
    found = kinds(clause)
    follows = bool(earlier) and earlier[-1].kind in ("COMMA", "DASH", "OPEN", "SO")
    ends = clause[-1].kind in SENTENCE_ENDS | {"CLOSE"} or clause[-1].kind not in LINKS
    told = clause[0].said.partition(" ")[0] in ("i", "im", "he", "she") and not found & CONDITIONS
    opens = clause[-1].kind in ("COMMA", "LINE") and kinds(earlier[-1:]) <= SENTENCE_ENDS
    return ((follows and ends) or opens) and told and bool(found & TESTS)


def _says_nothing(clause: Sequence[Token], in_the_plan: bool) -> bool:
    """Of a clause of known words. As a heading, "Up:" is a condition."""
    idle = LINKS | {"FILLER", "BOUT", "THEY", "OVER"}
    heads = clause[-1].kind in ("COLON", "ARROW", "DASH") or (in_the_plan and len(clause) == 2)
    idle |= set() if heads else {"UP", "DOWN"}
    return kinds(clause) <= idle | (set() if in_the_plan else {"NOT"})


def _is_a_flourish(sentence: Sequence[Token]) -> bool:
    """As "Time to end this." is: it says nothing of the stance before it."""
    idle = LINKS - {"COLON", "LINE"} | {"FILLER", "TIMES", "OPENER", "CLOSER"}
    return kinds(sentence) <= idle


def _with_implied(clause: list[Token], earlier: Sequence[Token]) -> list[Token]:
    """In "Eagle if I'm not behind, Boar if I am", the last words stand for "behind"."""
    clause = [x for x in clause if not (x.said == "are" and x.before == "they")]
    if len(clause) > 2 and clause[-2].said in ("has", "have") and "IF" in kinds(clause):
        lead = {"more": "AHEAD", "fewer": "BEHIND", "less": "BEHIND"}.get(clause[-1].said)
        return [*clause[:-1], clause[-1]._replace(kind=lead)] if lead else clause
    if [x.kind for x in clause[-3:]] == ["IF", "THEY", "NOT"] and clause[-2].said == "they":
        return [*clause[:-2], clause[-1]] if "LEVEL" in kinds(earlier[-4:]) else clause
    ending = " ".join(one.said for one in clause[-2:])
    if ending not in ("i am", "we are", "he is", "she is") or kinds(clause[-3:-2]) != {"IF"}:
        return clause
    recent = takewhile(lambda x: x.kind != "IF", reversed(earlier[-12:]))
    told = [
        x.kind for x in reversed([*recent]) if x.kind in TESTS | {"NOT", "UNLESS", "THEY", "POINTS"}
    ]
    contrasts = told[:-1] in ([[]] if ending.endswith("is") else [["NOT"], ["UNLESS"]])
    if told and contrasts and told[-1] in TESTS:
        return [*clause, clause[-1]._replace(kind=told[-1])]
    return clause


def _with_bans(tokens: Sequence[Token]) -> list[Token]:
    """In "not Boar, Lion or Lance", the "not" is said of each."""
    banned: set[int] = set()
    for start, one in enumerate(tokens):
        if one.kind not in ("NOT", "NO") or kinds(tokens[start + 1 : start + 2]) != {"STANCE"}:
            continue
        for at in range(start + 3, len(tokens), 2):
            link = tokens[at - 1].kind
            if tokens[at].kind != "STANCE" or link not in ("COMMA", "OR", "AND"):
                break
            if link == "OR" or (link == "AND" and kinds(tokens[at + 1 : at + 2]) <= LINKS):
                banned |= {*range(start + 2, at, 2)}
    return [x._replace(kind="NOT") if at in banned else x for at, x in enumerate(tokens)]


def _check_conditions(clause: Sequence[Token]) -> None:
    """An unknown word in a condition may change all that it means."""
    testing = tested = False
    for token in clause:
        tested = token.kind in TESTS or (tested and token.kind not in CONDITIONS)
        ends = token.kind == "STANCE" or (tested and token.said in _ANSWERS)
        testing = token.kind in CONDITIONS or (testing and not ends)
        if testing and token.kind == OTHER:
            raise Unplaced.of(clause, _DEPENDS)


def _check_flourish(clause: Sequence[Token], beside_a_stance: bool) -> None:
    articles = {x for x, after in pairwise(clause) if (x.said, after.kind) == ("one", OTHER)}
    idle = {x for x in clause if x.kind == "NUM" and (x.before == "is" or not 0 < x.value < 10)}
    found = kinds({*clause} - articles - idle)
    lone = sum(one.kind in (OTHER, "VAGUE") for one in clause) == 1
    counted = found & {"NUM", "ORD", "LAST"} and found & {"BOUT", "TIMES"}
    tests = found & CONDITIONS and (found & TESTS or beside_a_stance)
    places = found & (PLACES | {"COUNT"} if beside_a_stance else _FIRM_PLACES)
    unsure = "VAGUE" in found and (beside_a_stance or OTHER not in found)
    tests = tests or (beside_a_stance and found & (TESTS | {"SAME"}))
    reorders = found >= {"LAST", "NUM"} or found & {"ALTERNATE", "REPEAT"}
    placed = "LABEL" in found or (places and (lone or beside_a_stance))
    if counted or reorders or tests or unsure or placed or (lone and clause[0].kind in TESTS):
        raise Unplaced.of(clause, "it names no stance")


def _senses(clause: Sequence[Token]) -> list[Token]:
    """A clause's words that matter."""
    turns = {after for x, after in pairwise(clause) if (x.before, x.said) == ("to", "the")}
    words = [x._replace(before="to") if x in turns and x.kind == "STANCE" else x for x in clause]
    words = [one for one in words if one.kind not in ("FILLER", OTHER)]
    found, conditional = kinds(words), bool(kinds(words) & CONDITIONS)
    prose = OTHER in kinds(clause) and not conditional
    counts = [one.said for one in clause[:2]] in (["once"], ["once", "as"], ["once", "with"])
    kept: list[Token] = []
    for at, one in enumerate(words):
        last = kept[-1].kind if kept else ""
        after = words[at + 1].kind if at + 1 < len(words) else ""
        beside = [x.kind for x in words[max(at - 2, 0) : at + 3]]
        kind = one.kind
        if kind == "NUM":
            apart = last in LEADS and one.before not in (*_BY, *kept[-1].said.split()[-1:])
            near = bool(LEADS & {*beside}) and not apart
            kind = _number(one, last, after, words[at + 1 : at + 3], near)
        elif (
            kind in ("BEHIND", "DOWN")
            and after in ("LASTLANCE", "THEIRLAST")
            and "down" in one.said
        ):
            kind = "THEY" if one.said.split()[0] in ("he", "she") else ""
        elif kind in ("UP", "DOWN"):
            scores = last in ("POINTS", *_MARGINS, "OR") or (conditional and after != "STANCE")
            scores |= one is clause[0] and after == "STANCE" and not prose
            scores |= len(words) == 1 or (after == "NUM" and words[at + 1].before == "by")
            kind = {"UP": "AHEAD", "DOWN": "BEHIND"}[kind] if scores else ""
        elif kind == "THEY" and not found & (TESTS | LEADS):
            raise Unplaced.of(clause, "the opponent's stance is secret until the bout")
        elif kind == "THEY" and last in TESTS | {"POINTS"} and one.said not in ("he", "she"):
            kind = kind if after in TESTS | LEADS | {"NOT", "NUM"} else ""  # "ahead of my foe"
        elif kind in TESTS and prose:
            raise Unplaced.of(clause, 'if that is a condition, write "if"')
        elif kind == "TO" and not after and one.said == "up to":
            raise Unplaced.of(clause, "up to which bout?")
        elif (
            (kind == "BOUT" and after != "NUM" and last not in PLACES | {"ALL", "SIZE", "MIDDLE"})
            or (one.said in ("b", "r") and after != "NUM")
            or (kind == "TIMES" and "NUM" not in (last, after))
            or (kind == "OVER" and after != "NUM")
            or (kind == "TO" and after in ("", "ALL"))
            or (kind == "ALL" and after == "NUM" and beside[-1] == "REST")
        ):
            kind = ""
        elif one.said == "once" and not found & (TESTS | LEADS) and (last == "STANCE" or counts):
            kind, one = "COUNT", one._replace(value=1)
        elif kind == "NOT" and last == "IF" and after not in TESTS | LEADS:
            kind, one = "IFNOT", kept.pop()
        elif kind == "AFTER" and after in FACTS | {"THEY"}:
            kind = "IF"
        elif kind == "AFTER" and not after and clause[-1].kind == OTHER:
            raise Unplaced.of(clause, _DEPENDS)
        elif kind == "AFTER" and (not after or (last, after) == ("COUNT", "STANCE")):
            kind, one = "REST", one._replace(value="later")
        elif kind == "AFTER" and one is clause[0] and [x.said for x in clause[1:2]] == ["i"]:
            kind = "THEN" if after == "STANCE" and one.before == "," and not prose else kind
        if (
            (kind in ("NUM", "ORD") and one.before == "to" and last in ("NUM", "ORD", "BOUT"))
            or (kind == "POINTS" and one.before == "to" and last == "POINTS")
            or (kind == "BOUT" and one.before == "to" and last == "NUM")
        ):
            kept.append(one._replace(kind="TO"))
        if kind in TESTS and one.said.split()[0] in ("he", "she", "they", "opponent"):
            kept += [one._replace(kind="THEY")] * (not kind.startswith("THEIR"))
        elif kind in TESTS and one.value == "not":
            kept.append(one._replace(kind="NOT"))
        kept += [one._replace(kind=kind)] if kind else []
        if kind == "SAME" and not one.value:
            kept.append(one._replace(kind="COLON"))  # a number after it is its own bout
    return _from_on(clause, kept)


def _number(one: Token, last: str, after: str, ahead: Sequence[Token], near_a_lead: bool) -> str:
    if last in ("ALL", "REST") and (last == "REST" or after != "TO"):
        return "SIZE"
    if last in ("BOUT", "TIMES", "LAST", "NEXT", "ORD") or not near_a_lead:
        return "NUM"
    placed = one.before in ("in", "on", "for", "at", "into", "after", "from", "the")
    before_a_lead = after in LEADS or (after in _MARGINS and bool(kinds(ahead) & LEADS))
    follows = last in LEADS | _MARGINS | {"POINTS"}
    return "POINTS" if not placed and (follows or (before_a_lead and last in _SUBJECTS)) else "NUM"


_SUBJECTS = CONDITIONS | {"THEY", "NOT"}


def _from_on(clause: Sequence[Token], kept: list[Token]) -> list[Token]:
    """ "From bout 3" runs to the end, unless it says how far."""
    starts = [one.end for one in clause if one.said in ("from", "starting")]
    if not starts or kinds(kept) & {"TO", "ONWARD", "PLUS"}:
        ends_on = clause and clause[-1].said == "on" and kept and kept[-1].kind == "NUM"
        return [*kept, clause[-1]._replace(kind="ONWARD")] if ends_on else kept
    for at, one in enumerate(kept):
        if one.kind in ("NUM", "ORD") and 0 < one.start - starts[0] < 12:
            at += 1 + (at + 1 < len(kept) and kept[at + 1].kind == "BOUT")
            earlier = [x for x in kept[:at] if x.said != "starting"]
            return [*earlier, one._replace(kind="ONWARD"), *kept[at:]]
    return kept


def _joined(tokens: Sequence[Token]) -> list[Token]:
    """Marks of two senses take one, and a heading's colon holds on over the line's end."""
    kept: list[Token] = []
    for at, one in enumerate(tokens):
        last = kept[-1].kind if kept else ""
        after = tokens[at + 1].kind if at + 1 < len(tokens) else ""
        if one.kind == "NUM" and last == "TO" and kept[-2:][0].kind == "POINTS":
            one = one._replace(kind="POINTS")
        elif one.kind == "PLUS" and (
            "TIMES" in kinds(kept[-2:]) or last == "STANCE" or after in ("NUM", "ORD")
        ):
            one = one._replace(kind="AND")
        elif one.kind == "BUT" and "ALL" in kinds(kept[-2:]) and after in ("ORD", "LAST", "BOUT"):
            left_out = split(tokens[at + 1 : at + 12], SENTENCE_ENDS)[0]
            one = one if "STANCE" in kinds(left_out) else one._replace(kind="EXCEPT")
        elif one.kind in ("LINE", "STOP") and last == "COLON":
            continue
        kept.append(one)
    return kept
