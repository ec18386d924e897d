"""A rest day's tokens made ready for its grammar: flourishes go."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.parts import WHO
from tiltyard.engine.reading.words import (
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
)
from tiltyard.rulesets.kingdom.reading.frames import (
    check_frame,
    sells,
    sure_deeds,
    with_deeds,
    without_purpose,
)
from tiltyard.rulesets.kingdom.reading.prices import without_prices
from tiltyard.rulesets.kingdom.reading.vocabulary import ANCHORS, DEEDS, GOODS, VERBS, WARES
from tiltyard.rulesets.kingdom.wanted import SOME_TIP
from tiltyard.text import listing

_IDLE = {OTHER, "FILLER", "UNTIL", "LATER", "LABEL", "MONEY", "VISIT", "LADY", "TRAIT", "CROWD"}
_IDLE |= {"CHURCH", "NOTSTAT", "UNNAMED"}
_OWN_DEEDS = VERBS | DEEDS - {"COURT"} | {"VISIT"}


def ready(text: str, tokens: Sequence[Token]) -> list[Token]:
    kept: list[Token] = []
    tokens = without_prices(tokens)
    deeds = {one for clause in split(tokens, LINKS) for one in sure_deeds(clause)}
    for sentence in split(tokens, SENTENCE_ENDS):
        matters = bool(kinds(sentence) & ANCHORS)
        matters |= kinds(sentence) >= {"IF", "MONEY"} and bool(kinds(kept[-12:]) & GOODS)
        if matters and (unsure := kinds(sentence) & {"IF", "UNLESS", "ELSE"}):
            at = next(at for at, one in enumerate(sentence) if one.kind in unsure)
            raise Unplaced.of(sentence[at:], "a rest day's order can't have conditions")
        for clause, following in pairwise([*split(sentence, LINKS), []]):
            if kinds(clause) & ANCHORS and _is_of_another(clause, following):
                raise Unplaced.of(clause, WHO)
            end = [one for one in clause[-1:] if one.kind in LINKS]
            words = clause[: len(clause) - len(end)]
            if _is_a_label(clause, following):
                continue
            if [one.said for one in clause] == ["lances", ":"] and "PLUS" not in kinds(following):
                words = [words[0]._replace(kind="USE")]
            words = [_named(one, words, kept) for one in without_purpose(_for_today(words))]
            if "EVERYTHING" in kinds(words):
                words, end = _with_everything(words, end, kept)
            _check_passed_over(words, kept)
            _check(words, kept, matters)
            check_frame(words, kept)
            words = _with_maiden(text, with_deeds(_with_exchanges(words), deeds))
            kept += _senses(words, kept, sentence) + end
    return kept


def _is_a_label(clause: Sequence[Token], following: Sequence[Token]) -> bool:
    """As the first words of "Armor: sell Hide" and "Horse: no change" are."""
    found = kinds(following) - LINKS - {"FILLER"}
    labels = [one.kind for one in clause] in (["KIND", "COLON"], ["LANCE", "COLON"])
    return labels and bool(found == {"NOTHING"} or (found & {"BUY", "SELL"} and found & WARES))


def _is_of_another(clause: Sequence[Token], following: Sequence[Token]) -> bool:
    """As in "Bram is buying Chainmail, so I'll train"."""
    subject = clause[0].kind == OTHER or clause[0].said in ("he", "she", "they", "everyone")
    acts = any(one.said.endswith(("s", "ing")) for one in clause[1:2])
    answer = [one.said for one in (clause[-1], *following[:1])]
    return subject and acts and answer in (["so", "i"], ["but", "i"], ["so", "ill"])


def _for_today(clause: list[Token]) -> list[Token]:
    """ "I'll get a new one later" orders nothing, but "buy a Teak later" may mean today."""
    if not clause or clause[-1].kind != "LATER":
        return clause
    found = kinds(clause)
    if found & (ANCHORS - {"KIND", "LANCE"}):
        raise Unplaced.of(clause, "today, or another day? Give only today's order")
    return []


def _named(token: Token, clause: Sequence[Token], earlier: Sequence[Token]) -> Token:
    """In "buy Chainmail and sell the old one", it is the old armour."""
    found = kinds(clause)
    if token.said == "double" and found & {"SHARE", "CROWD", "MONEY"} and not found & GOODS:
        return token._replace(kind=OTHER)  # it is said of the crowd's pay
    tipped = token.said == "tipped" or (token.said == "tip" and token is clause[-1])
    if tipped and token.before in ("the", "my", "a") and not found & {OTHER, "NOT", "TIP"}:
        return token._replace(kind="TIP", value=SOME_TIP) if "LANCE" in found else token
    ends_a_count = token is clause[-1] and "NUM" in found
    if token.said == "without" and ends_a_count and "TIP" in kinds(earlier):
        return token._replace(kind="NOTIP")
    if token.said == "plain" and clause[-1].said in ("one", "ones") and "WOOD" in kinds(earlier):
        raise Unplaced.of(clause, 'write "no tip", or "a Plain horse"')
    if token.said in ("in :", "out :") and token is not clause[0] and OTHER in found:
        return token._replace(kind="FILLER")  # "hear me out:"
    if token.said == "by" and token is clause[0] and found & WARES and OTHER not in found:
        return token._replace(kind="BUY")
    if token.said == "go" and token is clause[-1] and found & GOODS and not found & VERBS:
        return token._replace(kind="GOES")
    if token.kind != "OLD":
        return token
    idle = not (found | kinds(earlier)) & (GOODS | VERBS)
    if idle or (clause[0].said.startswith("keep") and "SELL" not in kinds(earlier)):
        return token._replace(kind=OTHER)
    named = {x.value.kind if x.kind == "ITEM" else "lance" for x in earlier if x.kind in WARES}
    if named not in ({"armour"}, {"steed"}):
        raise Unplaced.of([token], "say which")
    return token._replace(kind="KIND", value=named.pop())


def _with_everything(
    clause: list[Token], end: list[Token], earlier: Sequence[Token]
) -> tuple[list[Token], list[Token]]:
    """ "Sell everything" is plain only by itself, or with what is kept."""
    at = next(at for at, one in enumerate(clause) if one.kind == "EVERYTHING")
    verb = next((x.kind for x in reversed([*earlier[-2:], *clause[:at]]) if x.kind in VERBS), "")
    plain = verb == "SELL" and kinds(clause[at + 1 : at + 2]) <= {"KEEP"}
    if not plain and any(one.said == "but" for one in end) and clause[at] is clause[-1]:
        raise Unplaced.of(clause, 'write "sell everything but", or name each ware')
    clause[at] = clause[at]._replace(kind="KIND" if plain else "UNNAMED")
    return clause, [x._replace(kind="KEEP") if plain and x.said == "but" else x for x in end]


def _check_passed_over(clause: Sequence[Token], earlier: Sequence[Token]) -> None:
    """Refuse words that name no ware, but may add to a trade or change it."""
    found = kinds(clause)
    verb = next((x for x in reversed([*earlier[-12:], *clause]) if x.kind in VERBS | DEEDS), None)
    trading = verb is not None and verb.kind in ("BUY", "SELL", "SWAP")
    denied = found & {"NOT", "NO", "NOTHING"}
    points_back = any(one[:2] == ("UNNAMED", "changes") for one in clause)
    points_back |= "TIPWORD" in found and any(one.value == "changes" for one in clause)
    if points_back or ("UNNAMED" in found and trading and not denied):
        raise Unplaced.of(clause, "name each ware")
    after_a_lance = "WOOD" in kinds(earlier[-4:]) and earlier[-1].kind != "OPEN"
    if after_a_lance and [one.said for one in clause] == ["plain"]:
        raise Unplaced.of(clause, 'write "no tip", or "a Plain horse"')
    if found & ANCHORS or not clause:
        return
    heading = [x.kind for x in earlier[-2:]] in ([x, "COLON"] for x in ("BUY", "SELL", "TRAIN"))
    unnamed = heading or (trading and found & {"ALL", "OTHERS"})
    if unnamed and not denied and (OTHER in found or (trading and found == {"FILLER"})):
        raise Unplaced.of(clause, "name each ware" if trading else "it is no action")
    if not kinds(earlier[-12:]) & GOODS:
        return
    tipped = any(x.kind == "TIPWORD" and x.said.startswith("tip") for x in clause)
    counted = "NUM" in found and kinds(earlier[-12:]) & {"WOOD"}
    undone = clause[-1].kind == "NOT" or (clause[0].said == "forget" and found & VERBS)
    scaled = clause[0].said in ("double", "triple", "halve")
    if undone or scaled or (OTHER in found and (tipped or counted)):
        raise Unplaced.of(clause, "if that changes the order, write the order in full")


def _check(clause: Sequence[Token], earlier: Sequence[Token], matters: bool) -> None:
    """Refuse what may be a ware, a stat or a choice that the game doesn't have."""
    found = kinds(clause)
    which = next((one for one in clause if one.kind == "WHICH"), None)
    if which and not found & {"NOT", "KEEP"} and not ("SWAP" in found and which.before == "my"):
        lead = clause if "GOES" in found else clause[: clause.index(which)] or clause
        return None if sells(lead, earlier) else _ask_which(which)
    if matters and found & {"VAGUE", "OR"} and not found & {"NOT", "NO"}:
        raise Unplaced.of(clause, "choose one, and name it")
    if "NOTSTAT" in found and "TRAIN" in found and "STAT" not in found:
        raise Unplaced.of(clause, "a knight trains Balance, Build, Eye or Muscle")
    others = [one for one in clause if one.kind == OTHER]
    tipped = any(x.kind == "TIPWORD" and x.said.startswith("tip") for x in clause)
    if tipped and found & {"BUY", "SELL"} and not found & {"TIP", "NOTIP"}:
        raise Unplaced.of(clause, "name the tip, or the lance by its wood")
    if found & GOODS:
        if any(x.before in ("with", "w") and x is clause[-1] for x in others):
            raise Unplaced.of(clause, "no tip is called that")
        return None
    takes_it = [x.kind for x in clause[-2:-1]] == ["BUY"] and clause[-1].said in ("it", "them")
    takes_it = takes_it and not (clause[-2].said == "need" and kinds(earlier[-4:]) & DEEDS)
    if takes_it and not found & {"NOT", "NO"} and not kinds(earlier[-12:]) & GOODS:
        raise Unplaced.of(clause, "name the ware")
    verb = next((x for x in reversed([*earlier[-12:], *clause]) if x.kind in VERBS | DEEDS), None)
    trading = verb and verb.kind in ("BUY", "SELL") and not found & (ANCHORS - {"SELL"})
    if not (others and verb and trading) or found & {"NOT", "NO", "NOTHING"}:
        return None
    a_thing = others[0].before in ("a", "an", "new", "some") or "NUM" in found
    listed = earlier and earlier[-1].kind in ("COMMA", "AND", "LINE", "COLON", "OPEN", "DASH")
    listed = listed and (a_thing or (len(others) == 1 and len(clause) <= 2))
    horse = any("steed" in (x.value, getattr(x.value, "kind", "")) for x in earlier[-2:-1])
    listed = listed and not (horse and verb.kind == "SELL" and others[0].capital)  # its name
    listed = listed and "NOTHING" not in kinds(earlier[-2:-1])
    listed = listed and (clause[0].said not in ("i", "it", "he", "she", "they") or "NUM" in found)
    if (verb in clause and (a_thing or not verb.value)) or (verb not in clause and listed):
        raise Unplaced.of(clause, "the market has nothing called that")
    return None


def _with_exchanges(clause: Sequence[Token]) -> list[Token]:
    """In "swap the Teak for a Spruce", a small word parts what goes from what comes."""
    words = list(clause)
    for at, one in enumerate(clause if kinds(clause) & {"SWAP", "SELL"} else ()):
        verbs = {"SWAP"} if one.said == "with" else {"SWAP", "SELL"}
        if one.said in _JOINS and kinds(clause[:at]) & verbs:
            coming = next((x.kind for x in clause[at:] if x.kind in GOODS), "NOTIP")
            tip = coming == "TIP" and one.said == "with" and "LANCE" not in kinds(clause[:at])
            following = split(clause[at + 1 :], WARES)[0] if clause[at + 1 :] else []
            tip &= not _JOINS.isdisjoint(x.said for x in following)  # or "with an iron Spruce"
            tip |= coming == "TIP" and not kinds(clause[at:]) & WARES
            goes_on = kinds(clause[at:]) & VERBS
            if kinds(clause[:at]) & GOODS and coming != "NOTIP" and not tip and not goes_on:
                words[at] = one._replace(kind="ARROW")
                break
    return words


def _ask_which(token: Token) -> None:
    raise Unplaced.of([token], f"it could be {listing(token.value, 'or')}; say which")


def _with_maiden(text: str, clause: Sequence[Token]) -> list[Token]:
    """The game says if there is no such lady. In "Lady Elaine buys a lance", she is the knight."""
    words: list[Token] = []
    for at, one in enumerate(clause):
        lady, courts = "Lady " * (one.before == "lady"), "COURT" in kinds(words)
        name = one.kind == OTHER and (lady or one.capital or len(clause) == 2)
        if one.kind == "MAIDEN" and not courts and kinds(clause[at:]) & _OWN_DEEDS:
            one = one._replace(kind=OTHER)
        elif one.kind == "MAIDEN" and one.value.lower() == one.said:
            one = one._replace(value=lady + one.value)
        elif name and courts and "MAIDEN" not in kinds([*clause, *words]):
            one = one._replace(kind="MAIDEN", value=lady + text[one.start : one.end])
        words.append(one)
    return words


def _senses(
    clause: Sequence[Token], earlier: Sequence[Token], whole: Sequence[Token]
) -> list[Token]:
    found, sentence = kinds(clause), kinds(whole)
    words = [one for one in clause if one.kind not in _IDLE]
    if [x.kind for x in words if x.kind != "TIMES"] == ["NUM", "ALL"]:
        words = [x for x in reversed(words) if x.kind != "TIMES"]  # "two of each"
    prose = OTHER in found
    if not found & (ANCHORS | VERBS):
        if prose and "NUM" in found and sentence & ANCHORS:
            raise Unplaced.of(clause)
        if not prose and "NUM" in found and any(x.said.endswith("more") for x in clause):
            raise Unplaced.of(clause, "more of what?")
        if "GOES" in found and not prose and kinds(earlier[-1:]) == {"CLOSE"}:
            raise Unplaced.of(clause, 'to sell it, write "sell" before it')
        keeps = {"NOTHING", "NO", "NUM", "TIMES", "ALL", "OTHERS", "ALSO", "INSTEADOF", "TIPWORD"}
        keeps |= {"NOT", "INSTEAD"} if "NUM" in found else set()
        return [] if prose else [one for one in words if one.kind in keeps]
    trains_it = any(x.kind == "TRAIN" and y.said in ("it", "that") for x, y in pairwise(whole))
    if prose and "STAT" in found and not ("TRAIN" in found or trains_it or sentence & GOODS):
        raise Unplaced.of(clause, 'to train it, write "train" before it')
    kept: list[Token] = []
    if found - {"FILLER"} == {"STAT"} and words[0].before in _OPENS:
        kept.append(words[0]._replace(kind="TRAIN", value="maybe"))  # a stat all by itself
    if words and "TIP" in found and not found & WARES and words[-1].before == "on":
        words.sort(key=lambda x: x.kind not in ("NUM", "OTHERS"))  # "steel on one"
    for at, one in enumerate(words):
        last = kept[-1].kind if kept else ""
        after = [x.kind for x in words[at + 1 : at + 3]] + ["", ""]
        kind = one.kind
        if one.said == "plain" and after[0] != "KIND" and sentence & {"WOOD", "WHICH"}:
            lone = after[0] not in ("WOOD", "WHICH")
            lone &= last not in ("WOOD", "LANCE", "NUM", "ALL", "OTHERS")
            kind = kind if lone and (kept or not earlier or earlier[-1].kind != "OPEN") else "NOTIP"
        elif kind == "WHICH":
            kind = "WOOD"  # it is settled by what the knight owns
        elif kind == "NUM" and last in ("TIMES", *WARES, "LANCE", "TIP", "TIPWORD", "NOTIP"):
            goods = kinds(kept[-2:-1] if last == "TIMES" else kept[-1:]) & (GOODS | {"TIPWORD"})
            if goods and (last == "TIMES" or not {*after} & GOODS):
                kept[-1:] = [] if last == "TIMES" else kept[-1:]
                kind = "BY" if kinds(kept) & (WARES | {"LANCE"}) else "NUM"
        elif (
            (kind == "TIMES" and "NUM" not in (last, after[0]))
            or (kind == "TIMES" and last == "BY")
            or (kind == "TIPWORD" and last != "TIP" and not one.said.startswith("tip"))
            or (kind == "PLUS" and after[0] == "TIP" and not _leads_a_lance(words[at + 1 :]))
        ) or (kind == "TIPWORD" and last != "TIP" and after[0] == "TIP"):
            kind = ""
        elif kind == "OR":
            kind = "NOR"
        elif kind == "GOES" and (not found & GOODS or one is not clause[-1]):
            kind = ""
        elif kind == "STAT" and "TRAIN" not in found and one.before in _REASONS:
            kind = "" if sentence & GOODS else kind
        elif kind == "WOOD" and last == "TIPWORD" and one.before in ("my", "his", "her", "the"):
            raise Unplaced.of(clause, "a tip is sold only with its lance")
        elif kind in ("USE", "WEAR", "DOFF", "KEEP", "SWAP") and not found & GOODS:
            keeps_some = kind == "KEEP" and (not prose or after[0] == "NUM")
            kind = kind if found <= {kind, "FILLER"} or keeps_some else ""
        elif (kind == "BUY" and one.value and (found & DEEDS or prose) and not found & GOODS) or (
            kind == "BUY" and one.value == "take" and (after[0] in VERBS or not found & GOODS)
        ):
            kind = ""
        elif kind == "ORD" and (one.value != 1 or after[0] in ("LANCE", "TIP", "NOTIP")):
            raise Unplaced.of(clause, "name the lance by its wood")
        kept += [one._replace(kind=kind)] if kind else []
    return kept


def _leads_a_lance(words: Sequence[Token]) -> bool:
    """As the tip does in "steel-tipped Spruce"."""
    return next((x.kind for x in words if x.kind not in ("TIP", "TIPWORD")), "") in WARES


_JOINS = {"for", "to", "with", "into"}
_OPENS = {"", ",", ".", "\n", "and", "so", "time", "today", "now"}
_REASONS = {"for", "the", "extra", "more", "better", "that", "some"}
