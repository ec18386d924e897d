"""What a correction does to errands, and words that only say an errand again."""

from collections.abc import Sequence
from itertools import takewhile

from tiltyard.engine.reading.tokens import IDLE, kinds
from tiltyard.engine.reading.versions import IN_FULL, Version
from tiltyard.rulesets.kingdom.reading.errands.errand import Errand, Errands, denies, ordered
from tiltyard.rulesets.kingdom.reading.errands.goods import Good
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS
from tiltyard.rulesets.kingdom.wanted import ANY_TIP


def without_echoes(errands: Errands) -> Errands:
    """Those of "swap Hide for Chainmail (sell the Hide)" and "five Teak. Yes, five"."""
    swaps = [one for one in errands if any(x.kind == "FOR" for x in one.phrases)]
    swapped = [good for _, good in ordered(swaps, "SELL")]
    counts = {good.wanted.count for _, good in ordered(errands, "BUY")} - {1}

    def echoes(errand: Errand, good: Good) -> bool:
        if errand.verb == "AMEND":
            repeats = errand.phrases[0].tokens[0].before in ("yes", ",")
            return repeats and good.is_open and counts == {good.wanted.count}
        if errand.verb == "SELL" and good.phrases[0].tokens[0].kind == "IT":
            sold = (one for _, one in ordered(errands, "SELL") if one.is_named)
            return any(good.wanted.may_be(one.wanted) for one in sold)
        fitting = [one for one in swapped if good.wanted.may_be(one.wanted)]
        is_the_same = any(not good.is_named or good.is_surely(one) for one in fitting)
        return errand.verb == "SELL" and errand not in swaps and is_the_same

    said = [x for x in errands if ordered([x]) and all(echoes(x, good) for good in x.goods)]
    return tuple(one for one in errands if one not in said)


def corrected(old: Errands, new: Errands, version: Version) -> Errands:
    """It restates each part that it names, or adds to it. It must change something."""
    old, done = _one_by_one(old), _one_by_one([one for one in new if not one.is_denied])
    verbs = {one.verb for one in done}
    if "all" in version.force:
        if {one.verb for one in old if not one.is_denied} - verbs:
            raise new[0].unplaced(IN_FULL)
        return new
    said = {version.words[0].before, *(one.said for one in version.words)}
    opening = takewhile(lambda one: one.kind in IDLE, version.words)
    adds = bool(said & ERRANDS.set("adding")) or "AND" in kinds(opening)
    adds |= version.words[0].before == "and"
    denials = [one for one in new if one.is_denied]
    is_sure = bool(version.force - {None} or denials) or "instead" in said
    gone = [_taken_back(denial, old) for denial in denials]
    gone += [one for one in old if one.verb == "ACT" and "ACT" in verbs and not adds]
    kept = [one for one in old if one not in gone]
    for errand in done:
        if last := errand.goods and _replaced(errand, old, adds, is_sure):
            if last not in kept:
                raise errand.unplaced(IN_FULL)
            good = _amended(last.goods[0], errand, keeps="each" in version.force)
            kept[kept.index(last)] = last._replace(goods=(good,))
        else:
            kept.append(errand)
    only_adds = "halts" in version.force and not adds and all(one in kept for one in old)
    is_idle = any(not any(denies(denial, one) for one in old) for denial in denials)
    if only_adds or is_idle or _meant(kept) == _meant(old):
        raise new[0].unplaced(IN_FULL)
    return *kept, *denials


def _taken_back(denial: Errand, old: Errands) -> Errand | None:
    """The one trade that "don't sell the oak" fits. A count or a tip may be all it denies."""
    is_whole = (x.is_named and not x.is_counted and x.wanted.tip == ANY_TIP for x in denial.goods)
    if not (denial.goods and all(is_whole)):
        return None
    trades = (x for x, _ in ordered(old, denial.verb) if all(y.kind != "FOR" for y in x.phrases))
    fitting = [one for one in trades if denies(denial, one)]
    return fitting[0] if len(fitting) == 1 else None


def _one_by_one(errands: Sequence[Errand]) -> Errands:
    split = ([x._replace(goods=(good,)) for good in x.goods] or [x] for x in errands)
    return tuple(one for parts in split for one in parts)


def _meant(errands: Sequence[Errand]) -> list[object]:
    return [one.action or [good.wanted for good in one.goods] for one in errands]


def _replaced(errand: Errand, old: Errands, adds: bool, is_sure: bool) -> Errand | None:
    """The one trade that a correction is to: of the same ware or, failing that, of its kind."""
    wanted, amends = errand.goods[0].wanted, errand.verb == "AMEND"
    trades = [one for one, _ in ordered(old)]
    theirs = [one for one in trades if one.verb == ("BUY" if amends else errand.verb)]
    others = [one for one in trades if one not in theirs]
    same = [x for x in trades if wanted.may_be(x.goods[0].wanted._replace(tip=ANY_TIP))]
    if adds or not (theirs or amends):
        is_loose = (errand.is_implied or amends) and bool(others or (adds and not wanted.names))
        if is_loose or any(one in others for one in same):
            raise errand.unplaced(IN_FULL)
        return None
    alike = [one for one in trades if one.goods[0].wanted.kind == wanted.kind]
    may_be_a_sale = errand.is_implied and wanted.kind == "lance" and any(x in others for x in alike)
    by_kind = alike if (is_sure or errand.is_implied) and not may_be_a_sale else []
    found = [x for x in same if x in theirs] or [x for x in by_kind if x in theirs]
    if len(found) != 1:
        raise errand.unplaced(IN_FULL)
    return found[0]


def _amended(old: Good, errand: Errand, keeps: bool) -> Good:
    """What a correction leaves unsaid stays, if it is plainly of the same ware."""
    (new,) = errand.goods
    was, now = old.wanted, new.wanted
    keeps |= not now.names or (now.names == was.names and errand.is_implied)
    loses = (was.count > 1 and not new.is_counted) or (was.tip != ANY_TIP and new.is_open)
    is_of_some = now.tip != ANY_TIP and new.is_counted and now.count < was.count
    if is_of_some or (loses and not keeps):
        raise errand.unplaced(IN_FULL)
    count, tip = (now if new.is_counted else was).count, (was if new.is_open else now).tip
    return new._replace(wanted=now._replace(names=now.names or was.names, count=count, tip=tip))
