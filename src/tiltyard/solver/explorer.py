"""The dice object for odds: it runs a rule over every reading of every roll."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, lru_cache, partial, reduce
from itertools import product
from typing import Any

from tiltyard.dice import Dice, Pool, Reading, Roll, total
from tiltyard.dice.roller import Amount, Teller
from tiltyard.solver.counting import Count, Counts, counts_for, joined, mixed

Spread = tuple[tuple[int, float], ...]  # values with their chances
Path = tuple[float, Any, Counts]  # its chance, what the rule returned, what it counted
Branch = tuple[Any, float, Spread]  # a reading, its chance, and the totals that give it


@cache
def chances(pool: Pool) -> Spread:
    """Each value of a pool with its chance."""
    number, sides, keep = pool
    if keep in ("highest", "lowest"):
        ways = {rank: rank**number - (rank - 1) ** number for rank in range(1, sides + 1)}
        if keep == "lowest":
            ways = {sides + 1 - rank: count for rank, count in ways.items()}
    else:
        ways = {0: 1}
        for _ in range(number):
            before, ways = ways, {}
            for value, count in before.items():
                for face in range(1, sides + 1):
                    ways[value + face] = ways.get(value + face, 0) + count
    return tuple((value, count / sides**number) for value, count in sorted(ways.items()))


@lru_cache(maxsize=8192, typed=True)  # named tuples of two classes can be equal
def readings(pool: Pool, bonus: int, read: Reading[Any]) -> list[Branch]:
    """Group a pool's values by reading. Equal `read`s, such as named tuples, share the work."""
    groups: dict[Any, list[tuple[int, float]]] = {}
    for die, chance in chances(pool):
        groups.setdefault(read(die, bonus), []).append((die + bonus, chance))
    return [
        (reading, sum([chance for _, chance in totals]), tuple(totals))
        for reading, totals in groups.items()
    ]


@lru_cache(maxsize=1024)
def _contrast(first: Pool, second: Pool, lead: int) -> list[Branch]:
    """Which of two pools is higher, when the first has `lead` added."""
    found: dict[int | None, float] = {}
    for (die, chance), (answer, share) in product(chances(first), chances(second)):
        winner = None if die + lead == answer else int(answer > die + lead)
        found[winner] = found.get(winner, 0.0) + chance * share
    return [(winner, chance, ()) for winner, chance in found.items()]


def _merge(paths: list[Path]) -> list[Branch]:
    """Join the paths that differ only in the amount first counted, by mixing those amounts."""
    plain: dict[Any, float] = {}
    groups: dict[Any, dict[Count, float]] = {}
    for chance, result, counts in paths:
        if counts:
            first = counts[0]
            weights = groups.setdefault((result, first.side, first.out, counts[1:]), {})
            weights[first] = weights.get(first, 0.0) + chance
        else:
            plain[result] = plain.get(result, 0.0) + chance
    return [((result, ()), chance, ()) for result, chance in plain.items()] + [
        ((result, (mixed(weights), *others)), sum(weights.values()), ())
        for (result, _, _, others), weights in groups.items()
    ]


@lru_cache(maxsize=8192, typed=True)
def _counting(side: int, amount: Amount, totals: Spread) -> list[Branch]:
    """Both branches keep the whole chance: the solver shares it by where the counter is."""
    amounts = [amount if isinstance(amount, int) else amount(rolled) for rolled, _ in totals]
    counts = counts_for(side, amounts, [chance for _, chance in totals])
    return [(count, 1.0, ()) for count in counts]


@lru_cache(maxsize=32768)
def _shared(limited: tuple[bool, bool], rule: Callable[..., Any], *args: Any) -> list[Branch]:
    inner = Explorer(limited)
    return _merge(inner.paths(rule, inner, *args))


@lru_cache(maxsize=8192)
def _unnamed(roll: Roll) -> Roll:
    return Roll("", "", roll.pool, (("", total(roll.modifiers)),), (("", total(roll.against)),))


class Explorer(Dice):
    """Runs a rule again and again, taking the next branch each time, like an odometer."""

    def __init__(
        self, limited: tuple[bool, bool] = (False, False), parts: dict[Any, Any] | None = None
    ) -> None:
        self.limited = limited  # whether each side's counter can end the contest
        self.parts: dict[Any, list[Branch]] = {} if parts is None else parts

    def paths(self, rule: Callable[..., Any], *args: Any) -> list[Path]:
        """Every way that `rule(*args)` can go. The arguments must hand it this explorer."""
        trail: list[Branch] = []  # the branch taken at each fork of this path
        untried: list[Iterator[Branch]] = []
        self.trail, self.untried = trail, untried
        paths: list[Path] = []
        while True:
            self.replay = iter(trail)  # once it is spent, each call is a new fork
            self.counts: Counts = ()
            result, chance = rule(*args), 1.0
            for branch in trail:
                chance *= branch[1]
            paths.append((chance, result, self.counts))
            while trail:
                if following := next(untried[-1], None):
                    trail[-1] = following
                    break
                del trail[-1], untried[-1]
            else:
                return paths

    def outcomes(self, rule: Callable[..., Hashable], *args: Any) -> dict[Any, float]:
        """The chance of each result of `rule(dice, *args)`."""
        merged: dict[Any, float] = {}
        for chance, result, _ in self.paths(rule, self, *args):
            merged[result] = merged.get(result, 0.0) + chance
        return merged

    def roll(self, roll: Roll, read: Reading[Any]) -> Any:
        self.last = next(self.replay, None) or self._fork(
            readings(roll.pool, total(roll.modifiers), read)
        )
        return self.last[0]

    def higher(self, first: Roll, second: Roll) -> Any:
        branch = next(self.replay, None) or self._fork(
            _contrast(first.pool, second.pool, total(first.modifiers) - total(second.modifiers))
        )
        return branch[0]

    def part(self, rule: Callable[..., Any], *args: Any, **kw: Any) -> Any:
        if not (branch := next(self.replay, None)):
            key = (rule, args, *kw.items()) if kw else (rule, args)
            if not (branches := self.parts.get(key)):
                inner = Explorer(self.limited, self.parts)
                branches = self.parts[key] = _merge(inner.paths(partial(rule, inner, *args, **kw)))
            branch = self._fork(branches)
        return self._take(*branch[0])

    def shared(self, rule: Callable[..., Any], *args: Any) -> Any:
        if not (branch := next(self.replay, None)):
            unnamed = [_unnamed(one) if type(one) is Roll else one for one in args]
            branch = self._fork(_shared(self.limited, rule, *unnamed))
        return self._take(*branch[0])

    def _take(self, result: Any, counts: Counts) -> Any:
        if counts:
            self.counts = reduce(joined, counts, self.counts) if self.counts else counts
        return result

    def count(self, side: int, amount: Amount, tell: Teller | None = None) -> bool:
        if not self.limited[side]:
            return False
        if any(count.out and count.side == side for count in self.counts):
            return True
        if not (branch := next(self.replay, None)):
            totals = ((0, 1.0),) if isinstance(amount, int) else self.last[2]
            branch = self._fork(_counting(side, amount, totals))
        count: Count = branch[0]
        self.counts = joined(self.counts, count)
        return count.out

    def tell(self, event: object) -> None:
        pass

    def _fork(self, branches: list[Branch]) -> Branch:
        untried = iter(branches)
        self.untried.append(untried)
        self.trail.append(first := next(untried))
        return first
