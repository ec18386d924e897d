"""Wares as a player describes them, such as "my horse" or "the lance with no tip"."""

from collections.abc import Sequence
from typing import NamedTuple

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.gear import Kind, Ware
from tiltyard.text import listing

ANY_TIP, SOME_TIP = "?", "+"  # no tips are called these


class Wanted(NamedTuple):
    kind: Kind | None  # None for "everything"
    names: tuple[str, ...]  # those that it may be; with none, any
    tip: str | None = ANY_TIP
    count: int = 1  # type: ignore[assignment]  # 0 for all there are

    def wares(self) -> list[Ware]:
        """What the words mean by themselves, with no owner in mind."""
        name = " or ".join(self.names) or f"unnamed {self.kind}"
        tip = None if self.tip in (ANY_TIP, SOME_TIP) else self.tip
        return [Ware(self.kind or "artifact", name, tip)] * (self.count or 1)

    def fits(self, ware: Ware) -> bool:
        named = not self.names or ware.name in self.names
        tipped = self.tip in (ANY_TIP, ware.tip) or (self.tip == SOME_TIP and bool(ware.tip))
        return named and tipped and self.kind in (None, ware.kind)

    def may_be(self, other: "Wanted") -> bool:
        """Whether one ware could fit both, as it could "the oak" and "the untipped lance"."""
        names = not (self.names and other.names) or not {*self.names}.isdisjoint(other.names)
        tips = self.tip == other.tip or bool({self.tip, other.tip} & {ANY_TIP, SOME_TIP})
        return names and tips and other.kind in (None, self.kind)

    def names_the_same(self, other: "Wanted") -> bool:
        """Of two that may be one: whether they are, by a wood or a tip that both give."""
        if self.kind != "lance" or (not self.names and self.tip == ANY_TIP):
            return True
        return bool(self.names and other.names) or self.tip == other.tip != ANY_TIP

    def among(self, owned: Sequence[Ware]) -> list[Ware]:
        """Those of a knight's belongings that are meant."""
        fitting = [ware for ware in owned if self.fits(ware)]
        if not fitting or self.count > len(fitting):
            if len(self.names) == 1 and self.tip != SOME_TIP:
                return self.wares()  # the market says what is wrong
            raise Refused(f"that fits too little of what is owned: {listing(map(str, owned))}")
        if self.count in (0, len(fitting)):
            return fitting
        plain = [ware for ware in fitting if ware == self.wares()[0]]
        if len(plain) >= self.count:
            return plain[: self.count]
        if len(set(fitting)) > 1:
            raise Refused(f"say which: {listing(map(str, dict.fromkeys(fitting)), 'or')}")
        return fitting[: self.count]
