"""The numbers of a rest day's order that count no wares."""

from collections.abc import Sequence

from tiltyard.engine.reading.words import Token, kinds
from tiltyard.rulesets.kingdom.knight import MAX_LANCES
from tiltyard.rulesets.kingdom.reading.vocabulary import GOODS, VERBS

_LEAST_PRICE = 20  # of a sale; a smaller number in brackets is a count


def without_prices(tokens: Sequence[Token]) -> list[Token]:
    """Without prices, and the numbers that say what a ware or a day's training gives."""
    kept: list[Token] = []
    bracket = False
    for at, one in enumerate(tokens):
        last = kept[-1].kind if kept else ""
        after = [x.kind for x in tokens[at + 1 : at + 3]] + ["", ""]
        bracket = one.kind == "OPEN" or (bracket and one.kind not in ("CLOSE", "LINE"))
        if one.kind == "NUM":
            counts = after[0] in GOODS or (after[0] == "TIMES" and after[1] in GOODS)
            counts |= last == "TIMES" and "NUM" not in kinds(kept[-2:-1])
            priced = one.value > MAX_LANCES or "MONEY" in (after[0], after[after[0] == "FILLER"])
            rises = last == "PLUS" and ("STAT" in (after[0], after[1], *kinds(kept[-3:])))
            level = one.before in ("to", "from", "at") and "STAT" in kinds(kept[-5:])
            level |= (
                "STAT" in kinds(kept[-4:])
                and not kinds(kept[-4:]) & VERBS
                and ("ARROW" in (last, after[0]) or (one.before, one.value) == ("by", 1))
            )
            signed = last in ("PLUS", "DASH") and kept[-1].end == one.start
            priced |= one.value >= _LEAST_PRICE and (bracket or signed or one.before == "for")
            claim = "TRAIT" in after[: 1 + signed] or (after[0] == "STAT" and (bracket or signed))
            if (rises and one.value == 1) or (one.value == 1 and after[0] == "TRAIN"):
                kept[-1:] = [] if last == "PLUS" else kept[-1:]
                kept += [] if bracket else [one._replace(kind="TRAIN", value="maybe")]
                continue
            if ((priced or level) and not counts) or (claim and not (rises and not bracket)):
                kept[-1:] = [] if signed or (last == "TIMES" and priced) else kept[-1:]
                if one.value >= _LEAST_PRICE:  # a "balance" of so many is in ducats
                    kept[-2:] = [x for x in kept[-2:] if x.said != "balance"]
                continue
        kept.append(one)
    return kept
