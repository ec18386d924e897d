"""Changes to errands that a player makes further down the same message."""

from collections.abc import Sequence

from tiltyard.rulesets.kingdom.reading.errands.checks import is_denied_by
from tiltyard.rulesets.kingdom.reading.errands.goods import Good
from tiltyard.rulesets.kingdom.reading.errands.rules import Errand, Errands
from tiltyard.rulesets.kingdom.wanted import ANY_TIP

_IN_FULL = "what does it replace? Write the changed order in full"


def corrected(old: Errands, new: Errands, force: set[str], said: set[str]) -> Errands:
    """`said` has the correction's words. It restates each part that it names, or adds to it."""
    verbs = {one.verb for one in new if not one.is_denied}
    if "all" in force:
        if {one.verb for one in old if not one.is_denied} - verbs:
            raise new[0].unplaced(_IN_FULL)
        return new
    kept = [one for one in old if not (one.verb == "ACT" and "ACT" in verbs)]
    adds = not said.isdisjoint(
        {"also", "too", "as well", "add", "oh and", "another", "more", "one more"}
    )
    for errand in (one for one in new if not one.is_denied):
        trade = "BUY" if errand.verb == "AMEND" else errand.verb
        theirs = [one for one in kept if one.verb == trade and one in old and not one.is_denied]
        others = [x for x in old if x.verb != "ACT" and not x.is_denied and x not in theirs]
        if errand.verb == "ACT":
            kept.append(errand)
        elif adds or not (theirs or errand.verb == "AMEND"):
            is_known = any(_is_the_same(errand.what, one.what) for one in others)
            if is_known or (
                (errand.is_implied or errand.verb == "AMEND")
                and (others or (adds and not errand.what.wanted.names))
            ):
                raise errand.unplaced(_IN_FULL)
            kept.append(errand)
        else:
            last = _replaced(
                errand,
                theirs,
                others,
                is_sure=bool(force - {None})
                or "instead" in said
                or errand.is_implied
                or any(x.is_denied for x in new),
            )
            kept[kept.index(last)] = last._replace(
                what=_amended(last.what, errand, "each" in force)
            )
    if "halts" in force and not adds and all(one in kept for one in old):
        raise new[0].unplaced(_IN_FULL)
    denials = [one for one in new if one.is_denied]
    unknown = [x for x in denials if not any(is_denied_by(one, x) for one in old)]
    if unknown or _meant(kept) == _meant(old):
        raise new[0].unplaced(_IN_FULL)
    return *kept, *denials


def _meant(errands: Sequence[Errand]) -> list[object]:
    return [one.what.wanted if isinstance(one.what, Good) else one.what for one in errands]


def _is_the_same(first: Good, second: Good) -> bool:
    return first.wanted.may_be(second.wanted._replace(tip=ANY_TIP))


def _replaced(
    errand: Errand, theirs: Sequence[Errand], others: Sequence[Errand], is_sure: bool
) -> Errand:
    """The one trade that a correction is to: of the same ware or, failing that, of its kind."""
    good: Good = errand.what
    same = [one for one in theirs if _is_the_same(good, one.what)]
    alike = [one for one in theirs if one.what.wanted.kind == good.wanted.kind and is_sure]
    unclear = (
        errand.is_implied
        and any(x.what.wanted.kind == good.wanted.kind == "lance" for x in others)
        and not same
    )
    if len(same or alike) != 1 or unclear:
        raise errand.unplaced(_IN_FULL)
    return (same or alike)[0]


def _amended(old: Good, errand: Errand, keeps: bool) -> Good:
    """What a correction leaves unsaid stays, if it is plainly of the same ware."""
    new: Good = errand.what
    keeps |= not new.wanted.names or (new.wanted.names == old.wanted.names and errand.is_implied)
    lost = (old.wanted.count > 1 and not new.is_counted) or (
        old.wanted.tip != ANY_TIP and new.is_open
    )
    if lost and not keeps:
        raise errand.unplaced(_IN_FULL)
    if new.wanted.tip != ANY_TIP and new.is_counted and new.wanted.count < old.wanted.count:
        raise errand.unplaced(_IN_FULL)  # it may be a tip for only some of them
    count = (new if new.is_counted else old).wanted.count
    tip = (old if new.is_open else new).wanted.tip
    return new._replace(
        wanted=new.wanted._replace(names=new.wanted.names or old.wanted.names, count=count, tip=tip)
    )
