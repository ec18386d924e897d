"""What makes a reading of errands unsound, though the grammar allows it."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, pairwise

from tiltyard.engine.reading.phrases import PARAGRAPH, STOP
from tiltyard.engine.reading.tokens import Unplaced, kinds
from tiltyard.rulesets.kingdom.day_order import NO_ACTION
from tiltyard.rulesets.kingdom.reading.errands.goods import Good
from tiltyard.rulesets.kingdom.reading.errands.rules import Errand
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS
from tiltyard.rulesets.kingdom.wanted import ANY_TIP, SOME_TIP
from tiltyard.text import listing


def check_row(errands: Sequence[Errand]) -> None:
    """A ware with no verb is a purchase only where it can't be one more of a list."""
    items = [[*run] for _, run in groupby(errands, lambda one: one.phrases)]
    for before, item in pairwise([[], *items]):
        first = item[0]
        if first.verb == "BUY" and first.is_implied:
            if (
                first.what.is_definite
                or not first.what.is_named
                or (before and _may_go_on(before[-1], first))
            ):
                raise first.unplaced("say whether to buy or to sell")
        _check_tips([one.what for one in item if one.verb == "BUY" and not one.is_denied])


def is_strained(errands: Sequence[Errand]) -> bool:
    """Whether it cuts one list of purchases in two."""
    pairs = ((x, y) for x, y in pairwise(errands) if x.phrases != y.phrases and not x.is_denied)
    return any(
        x.verb == y.verb == "BUY" and y.is_implied and y.phrases[0].gap < STOP for x, y in pairs
    )


def _may_go_on(last: Errand, errand: Errand) -> bool:
    """Whether the list of `last` takes it in. If a count begins it, it may be read both ways."""
    gap = errand.phrases[0].gap
    if last.is_denied or last.verb in ("ACT", "BUY"):
        return False
    if last.phrases[0].kind == "VERB" and last.phrases[1].links and gap != STOP:
        return gap < PARAGRAPH or not errand.what.is_counted  # under a heading
    return gap < STOP and not errand.what.is_counted


def _check_tips(goods: Sequence[Good]) -> None:
    """One lance can't have "tips", so those of "a Teak and a Spruce with iron tips" are for both."""
    for last, good in pairwise(goods):
        end = good.phrases[-1]
        plural = end.kind == "TIP" and end.tokens[-1].said.endswith("s")
        if last.is_open and plural and good.wanted.count == 1 and last.phrases != good.phrases:
            raise Unplaced.of(end.tokens, "which lances is that for? Say it after each")


def without_echoes(errands: Sequence[Errand]) -> tuple[Errand, ...]:
    """In "swap Hide for Chainmail (sell the Hide)", the last words say the same again."""
    swapped = [x for x in errands if x.verb == "SELL" and any(y.kind == "FOR" for y in x.phrases)]

    def echoes(one: Errand) -> bool:
        sells = one.verb == "SELL" and one.what and not one.is_denied and one not in swapped
        return bool(sells) and any(
            one.what.wanted.may_be(x.what.wanted)
            and (not one.what.is_named or one.what.wanted.names_the_same(x.what.wanted))
            for x in swapped
        )

    counts = {one.what.wanted.count for one in errands if one.verb == "BUY" and one.what}
    again = [
        x for x in errands if x.verb == "AMEND" and x.phrases[0].tokens[0].before in ("yes", ",")
    ]
    again = [x for x in again if x.what.is_open and {x.what.wanted.count} == counts - {1}]
    return tuple(one for one in errands if not (echoes(one) or one in again))


def check_order(errands: Sequence[Errand]) -> None:
    done = [one for one in errands if not one.is_denied]
    actions = {one.what: one for one in done if one.verb == "ACT"}
    if len(actions) > 1:
        raise [*actions.values()][1].unplaced("a rest day has one action; keep one")
    for errand in done:
        if why := _fault(errand):
            raise Unplaced.of([x for one in errand.what.phrases for x in one.tokens], why)
    traded = [one for one in done if one.verb in ("BUY", "SELL")]
    for errand in (one for one in traded if not one.what.is_named and one.what.wanted.names):
        if any(
            x.verb != errand.verb and x.what.wanted[:2] == errand.what.wanted[:2] for x in traded
        ):
            raise errand.unplaced("name the ware")
    for errand in (x for x in errands if "OR" in x.phrases[0].links and not x.is_denied):
        raise errand.unplaced("choose one")
    kept = (x._replace(verb="SELL") for x in errands if x.verb == "KEEP" and x.what)
    for denial in (*kept, *(one for one in errands if one.is_denied)):
        if any(is_denied_by(one, denial) for one in done):
            raise denial.unplaced("the order does that too")


def _fault(errand: Errand) -> str:
    if errand.verb == "ACT":
        return ""
    wanted = errand.what.wanted
    if errand.verb == "AMEND":
        return "of which ware?"
    if errand.verb == "BUY":
        if wanted.names[1:]:
            return f"say which: {listing(wanted.names, 'or')}"
        if not wanted.names:
            return f"say which {wanted.kind or 'ware'}, as the market names it"
        if wanted.tip == SOME_TIP:
            return "name the tip"
        if wanted.count != 1 and (not wanted.count or wanted.kind != "lance"):
            return "a knight has use for only one" if wanted.count else "say how many"
    if errand.verb in ("USE", "WEAR", "DOFF") and wanted.kind != "artifact":
        named = wanted.names or wanted.tip != ANY_TIP
        if not (wanted.kind == "lance" and named and errand.verb != "DOFF"):
            return "say whether to buy or to sell"
    return ""


def is_denied_by(errand: Errand, denial: Errand) -> bool:
    if denial.verb == "ACT":
        trains = "TRAIN" in kinds([x for one in denial.phrases for x in one.tokens])
        if denial.what == NO_ACTION and errand.verb == "ACT":
            return errand.what.deed == "train" or not trains
        return bool(errand.what == denial.what)
    verbs = {"SWAP": ("BUY", "SELL"), "": ("BUY", "SELL")}.get(denial.verb, (denial.verb,))
    if errand.verb not in verbs:
        return False
    if not denial.what:
        return not any(x.said.endswith("else") for one in denial.phrases for x in one.tokens)
    ours, theirs = errand.what.wanted, denial.what.wanted
    return bool(
        theirs.kind
        and ours.may_be(theirs)
        and ours.names_the_same(theirs)
        and ours.count
        and (ours.names or ours.kind != "lance" or not theirs.names)
    )


def doubts(errands: Sequence[Errand]) -> Iterator[Unplaced]:
    """Of a sound reading: why the player may have meant something that no reading gives."""
    bought = [one for one in errands if one.verb == "BUY" and not one.is_denied]
    for last, errand in pairwise(bought):
        first, second = last.what, errand.what
        leads = [one.kind for one in first.phrases if one.kind != "COUNT"][0:1] == ["TIP"]
        if leads and second.is_open and not second.is_counted and last.phrases == errand.phrases:
            yield errand.unplaced("which lances is the tip for? Say it with each")
    for last, errand in combinations(bought, 2):
        if _may_restate(last, errand):
            yield errand.unplaced("is that a second purchase, or the same? Name each once")
    for errand in errands:
        words = [one for phrase in errand.phrases for one in phrase.tokens]
        alone = len(words) == 1 and not errand.phrases[0].follows("a", "an") and errands[1:]
        if errand.is_implied and alone and words[0].said in ERRANDS.set("everyday"):
            yield errand.unplaced("if that is an order, give it a verb")
    for errand in (one for one in errands if one.verb == "SELL" and one.what):
        first = errand.what.phrases[0]
        if first.follows("new", "fresh", "me") and not errand.is_denied:
            yield errand.unplaced("say whether to buy or to sell")


def _may_restate(last: Errand, errand: Errand) -> bool:
    first, second = last.what.wanted, errand.what.wanted
    if last.what.phrases == errand.what.phrases or first.kind != second.kind:
        return False
    said = {x.said for one in errand.what.phrases for x in (*one.lead, *one.tokens)}
    if first.kind in ("steed", "armour") or not errand.what.is_named:
        return first.kind != "lance" or not (errand.what.is_counted and second.tip != ANY_TIP)
    repeats = (
        last.phrases != errand.phrases
        and last.phrases[0].tokens[0].said == errand.phrases[0].tokens[0].said
    )
    repeats |= (
        not (last.what.is_counted or errand.what.is_counted or errand.what.is_definite)
        and errand.what.phrases[0].links - {"CLOSE"} in ({"COMMA"}, {"LINE"})
        and first.tip == second.tip
    )
    is_another = repeats or not said.isdisjoint({"another", "more", "one more", "second"})
    differs = first.tip != second.tip and errand.what.is_counted and not errand.what.is_definite
    return first.names == second.names and not (is_another or differs)
