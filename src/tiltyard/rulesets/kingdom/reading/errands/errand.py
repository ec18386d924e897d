"""One thing that a rest day's order says: an action, or what to do with some goods."""

from collections.abc import Iterable
from typing import NamedTuple

from tiltyard.engine.reading.phrases import Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.rulesets.kingdom.day_order import Action
from tiltyard.rulesets.kingdom.reading.errands.goods import Good


class Errand(NamedTuple):
    verb: str  # a kind from words.toml, such as BUY; or ACT; or AMEND, for "make that two"
    phrases: tuple[Phrase, ...]
    goods: tuple[Good, ...] = ()  # a denial with none is of all goods
    action: Action | None = None
    is_denied: bool = False
    is_implied: bool = False  # whether it has no verb of its own

    def unplaced(self, why: str) -> Unplaced:
        return unplaced(self.phrases, why)


Errands = tuple[Errand, ...]


def ordered(errands: Iterable[Errand], *verbs: str) -> list[tuple[Errand, Good]]:
    """Each good that is not denied, with its errand. With verbs, only theirs."""
    done = (x for x in errands if not x.is_denied and (not verbs or x.verb in verbs))
    return [(errand, good) for errand in done for good in errand.goods]


def denies(denial: Errand, errand: Errand) -> bool:
    words = [word for one in denial.phrases for word in one.tokens]
    if denial.verb == "ACT":
        if words[0].value == "else":  # "and do nothing else"
            return False
        if not (errand.action and denial.action) or denial.action.deed != "no action":
            return errand.action == denial.action
        return errand.action.deed == "train" or all(one.kind != "TRAIN" for one in words)
    if errand.verb not in (("BUY", "SELL") if denial.verb in ("SWAP", "") else (denial.verb,)):
        return False
    if not denial.goods:
        return not any(one.said.endswith("else") for one in words)
    return any(good.is_surely(one) for one in denial.goods for good in errand.goods)
