"""From a rest day's words, with any corrections, to its errands."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.grammar import phrases
from tiltyard.engine.reading.remarks import versions
from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    OTHER,
    Token,
    Unplaced,
    kinds,
    split,
    word_set,
)
from tiltyard.rulesets.kingdom.day_order import Action
from tiltyard.rulesets.kingdom.reading.entry import Entry, number_in
from tiltyard.rulesets.kingdom.reading.errand_words import ready
from tiltyard.rulesets.kingdom.reading.errands import Errands
from tiltyard.rulesets.kingdom.reading.vocabulary import ANCHORS, DEEDS, WARES
from tiltyard.rulesets.kingdom.wanted import ANY_TIP

_ONLY = {"just", "only"}
_MORE = {"more", "extra", "another", "one more", "additional"}


def read_errands(text: str, tokens: Sequence[Token], usual_verb: str) -> Errands:
    """`usual_verb` is for wares that are only listed."""
    read = Errands()
    for force, words in versions(_with_same_tips(tokens), ANCHORS | {"NUM", "BUY"}):
        unclear = Unplaced.of(words, "what does it replace? Write the changed order in full")
        counts = any(one.kind == "NUM" for one in words)
        only = {y.kind for x, y in pairwise(x for x in words if x.said != "the") if x.said in _ONLY}
        if (read.entries or read.actions) and _is_loose(words, read):
            raise unclear
        words = ready(text, _with_drops(words, read))
        new = Errands(earlier=read if read.entries or read.actions else None)
        for rule, phrase in phrases(__package__, "errands", words):
            new.take(rule, phrase)
        new.finish()
        denied = {one[:2] for one in new.unwanted if one.names and one.tip == ANY_TIP}
        if any(one.verb in ("BUY", "") and one.wanted[:2] in denied for one in new.entries):
            raise unclear
        placed = "NUM" in kinds(words) and new.marks & {"COUNT", "TIP"}
        if new.earlier and counts and not (new.entries or new.actions or new.unwanted or placed):
            raise unclear
        trains = "TRAIN" in kinds(words) or any(x.deed == "train" for x in read.actions)
        trains |= "trained" in text.lower()  # "trained Eye last time, so now Build"
        if "STAT" in new.marks and not trains and (new.entries or len(words) > 2):
            stats = [one for one in words if one.kind == "STAT"]
            raise Unplaced.of(stats[:1], 'to train it, write "train" before it')
        if (
            "MAIDEN" in new.marks
            and not any(one.target for one in new.actions)
            and (not new.actions or new.actions[0].deed == "court")
        ):
            maidens = [one for one in words if one.kind == "MAIDEN"]
            raise Unplaced.of(maidens[:1], 'to court her, write "court" before her name')
        traded = Counter((one.verb or "BUY", one.wanted.kind) for one in new.entries)
        if (
            "INSTEADOF" in new.marks
            and "NO" in kinds(words)
            and max(traded.values(), default=0) > 1
        ):
            raise unclear
        read = _corrected(read, new, force, words, unclear) if new.earlier else new
        refused = any(x.kind in ("NOT", "NO") and y.kind in DEEDS for x, y in pairwise(words))
        if new.earlier and read.actions and not new.actions and (refused or "BUY" in only):
            raise unclear
        if new.earlier and read.entries and not new.entries and only & DEEDS:
            raise unclear
    _check_denials(tokens, read)
    sells = all(re.search(rf"(?m)^{sign} ?\w", text) for sign in (r"\+", "-"))  # signs, or bullets?
    bought = Counter(one.wanted.kind for one in read.entries if one.verb in ("BUY", ""))
    for one in read.entries:
        sells |= one.verb == "SELL"
        twice = one.wanted.kind in ("armour", "steed") and bought[one.wanted.kind] > 1
        twice &= one.verb in ("BUY", "") and one.words[0].before != "buy"
        owned = not one.verb and one.words[0].before in ("my", "his", "her")
        first = one.words[0]
        cries = text[first.end : first.end + 1] == "!" or OTHER in kinds(tokens)  # as "War!" does
        cries &= not one.verb and first.said in word_set(__package__, "errands", "everyday")
        if (
            twice
            or owned
            or cries
            or not (one.verb or number_in(one.words) or (one.wanted.names and not sells))
        ):
            raise Unplaced.of(one.words, "say whether to buy or to sell")
        one.verb = one.verb or usual_verb
    return read


def _is_loose(correction: Sequence[Token], old: Errands) -> bool:
    """As "take the Spruce off the list", "just the Teak" and "the other one" are."""
    for clause in split(correction, CLAUSE_ENDS | {"AND"}):
        found, said = kinds(clause), [one.said for one in clause]
        narrows = said[:2] in (["just", "the"], ["only", "the"]) and len(old.entries) > 1
        narrows &= "DROP" not in kinds(correction)
        scraps = any(x.kind == OTHER and x.said in ("scrap", "scratch") for x in clause)
        if scraps or "OTHERS" in found or (found & WARES and (OTHER in found or narrows)):
            return True
    return False


def _check_denials(tokens: Sequence[Token], read: Errands) -> None:
    """ "No shopping" or "not buy" can't stand beside a purchase."""
    verbs = {one.verb or "BUY" for one in read.entries}
    for no, verb, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        sure = verb.kind in verbs and (not verb.value or verb.said == "shopping")
        if no.kind in ("NO", "NOT") and sure and after.kind in CLAUSE_ENDS:
            raise Unplaced.of([no, verb], "write the changed order in full")


def _with_same_tips(tokens: Sequence[Token]) -> list[Token]:
    """ "The same tip" is the only one that has been named."""
    marked: list[Token] = []
    tips: set[str] = set()
    for one, after in pairwise([*tokens, None]):
        if one and one.kind == "SAMETIP":
            if len(tips) != 1 or (after and after.said == "as"):
                raise Unplaced.of([one], "name the tip")
            marked.append(one._replace(kind="TIP", value=min(tips)))
        elif one:
            tips |= {one.value} if one.kind == "TIP" else set()
            marked.append(one)
    return marked


def _with_drops(words: Sequence[Token], read: Errands) -> list[Token]:
    """ "Drop the Teak" takes back its purchase. Said of anything else, it may mean a sale."""
    bought = {name for one in read.entries if one.verb in ("BUY", "") for name in one.wanted.names}
    marked = list(words)
    for at, (one, after) in enumerate(pairwise([*words, words[-1]])):
        if one.kind == "DROP":
            name = after.value.name if after.kind == "ITEM" else after.value
            if name not in bought and (after.kind in ANCHORS or read.entries or read.actions):
                raise Unplaced.of([one, after], "write the changed order in full")
            marked[at] = one._replace(kind="NOT" if name in bought else OTHER)
    return marked


def _verb_for(new: Entry, earlier: list[Entry], unclear: Unplaced) -> str:
    """In "make that Teak", it is the verb of the trade that is changed."""
    alike = [x for x in earlier if x.wanted.kind == new.wanted.kind]
    alike = [x for x in alike if x.wanted.names == new.wanted.names] or alike or earlier[-1:]
    verbs = {one.verb for one in alike}
    if len(verbs) > 1 and new.wanted.kind == "lance":
        raise unclear
    return "BUY" if len(verbs) > 1 else min(verbs, default="")


def _taken_back(old: Errands, new: Errands, unclear: Unplaced) -> list[Entry]:
    """ "Not the Teak" undoes a trade of either kind, and "keep the Teak" only a sale."""
    sales = [one for one in old.entries if one.verb == "SELL"]
    denials = [(one, old.entries) for one in new.unwanted]
    denials += [
        (x.wanted, old.entries if x.unbought else sales) for x in new.entries if x.verb == "KEEP"
    ]
    gone: list[Entry] = []
    for wanted, trades in denials:
        alike = [one for one in trades if wanted.may_be(one.wanted)]
        sure = [one for one in alike if wanted.names_the_same(one.wanted)]
        if alike and (not sure or len({one.verb for one in sure}) > 1):
            raise unclear
        gone += sure
    return gone


def _corrected(
    old: Errands, new: Errands, force: set[str], words: list[Token], unclear: Unplaced
) -> Errands:
    if "all" in force:
        if "ALSO" in new.marks or (
            old.entries and old.actions and not (new.entries and new.actions)
        ):
            raise unclear
        if {one.verb for one in new.entries} < {one.verb for one in old.entries} and new.entries:
            raise unclear
        return new
    adds_action = new.actions and not (old.actions or new.entries or new.unwanted)
    if "halts" in force and adds_action and not new.marks & {"ALSO", "COUNT", "TIP"}:
        raise unclear  # does the action stand in for the trades?
    if (
        any(one.kind in ("NOT", "NO") for one in words)
        and not (new.entries or new.actions or new.marks & {"COUNT", "TIP"})
        and not any(one.names == x.wanted.names for one in new.unwanted for x in old.entries)
    ):
        raise unclear
    denies = any(x.kind == "NOT" and y.kind in ("BUY", "SELL") for x, y in pairwise(words))
    if denies and old.entries and not (new.entries or new.unwanted):
        raise unclear
    if new.marks >= {"COUNT", "TIP"} and not new.entries and "NOTIP" in kinds(words):
        raise unclear
    bare = new.actions == [Action("train")] and not new.entries
    if bare or (not new.entries and any(one.said.startswith("add") for one in words)):
        raise unclear
    if new.actions:
        same = [x for x in old.actions if x.deed == new.actions[0].deed]
        keeps = "ALSO" in new.marks or (same and not any(x.target for x in new.actions))
        old.actions = old.actions * bool(keeps) + new.actions
    gone = _taken_back(old, new, unclear)
    old.entries = [one for one in old.entries if one not in gone]
    earlier = list(old.entries)
    for one in (one for one in new.entries if one.verb != "KEEP"):
        one.verb = one.verb or _verb_for(one, gone or earlier, unclear)
        if any(x.wanted[:3] == one.wanted[:3] and x.verb not in ("", one.verb) for x in earlier):
            raise unclear  # is it bought, or sold?
        rivals = [x for x in earlier if (x.verb or "BUY") == (one.verb or "BUY")]
        alike = [x for x in rivals if x.wanted.kind == one.wanted.kind]
        alike = [x for x in alike if x.wanted.names == one.wanted.names] or alike
        fills = any(x.wanted.kind == one.wanted.kind for x in gone)
        fills &= all(x.wanted.names != one.wanted.names for x in rivals)
        adds = "ALSO" in new.marks or fills or any(x.said.startswith("add") for x in words)
        adds = adds or any({x.said, x.before} & _MORE for x in one.words)
        for was in (x.wanted for x in gone if x.wanted.kind == one.wanted.kind):
            untold = was.tip != ANY_TIP == one.wanted.tip
            if untold or (was.count > 1 and not number_in(one.words)):
                raise unclear  # is the new lance to have the old one's tip and number?
        if rivals and not adds:
            if len(alike) != 1:
                raise unclear
            was = alike[0].wanted
            if was == one.wanted and len(rivals) > 1:
                raise unclear  # it changes nothing, unless it takes back the others
            if "each" in force and not number_in(one.words):  # as in "make those Spruce"
                tip = was.tip if one.wanted.tip == ANY_TIP else one.wanted.tip
                alike[0].wanted = was._replace(names=one.wanted.names or was.names, tip=tip)
                continue
            if not one.wanted.names and number_in(one.words):  # as in "only 2 lances"
                one.wanted = one.wanted._replace(names=was.names)
            retipped = one.wanted.tip != ANY_TIP and "TIP" not in new.marks
            if (
                was.names != one.wanted.names
                and (was.count > 1 or (was.tip != ANY_TIP and not retipped))
                and not number_in(one.words)
            ):
                raise unclear
            if was.names == one.wanted.names and not number_in(one.words) and not one.is_single:
                one.wanted = one.wanted._replace(count=was.count)
            if was.names == one.wanted.names and one.wanted.tip == ANY_TIP:
                one.wanted = one.wanted._replace(tip=was.tip)
            old.entries = [x for x in old.entries if x is not alike[0]]
        old.entries.append(one)
    return old
