"""The dice object for odds: it runs a rule over every reading of every roll."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

from tiltyard.dice import Dice, Pool, Reading, Roll, total
from tiltyard.dice.roller import Amount, Teller

Spread = tuple[tuple[int, float], ...]  # values with their chances


class Count(NamedTuple):
    side: int
    amounts: Spread
    out: bool  # on this path it reached the limit


Path = tuple[float, Any, tuple[Count, ...]]  # its chance, what the rule returned, what it counted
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
    groups: dict[Any, list[Path]] = {}
    for path in paths:
        chance, result, counts = path
        if counts:
            groups.setdefault((result, counts[0].side, counts[0].out, counts[1:]), []).append(path)
        else:
            plain[result] = plain.get(result, 0.0) + chance
    branches: list[Branch] = [((result, ()), chance, ()) for result, chance in plain.items()]
    for group in groups.values():
        _, result, counts = group[0]
        if group[1:]:
            amounts = _shares(
                (amount, chance * share)
                for chance, _, counted in group
                for amount, share in counted[0].amounts
            )
            counts = (counts[0]._replace(amounts=amounts), *counts[1:])
        branches.append(((result, counts), sum([path[0] for path in group]), ()))
    return branches


@lru_cache(maxsize=8192, typed=True)
def _amounts(amount: Callable[[int], int], totals: Spread) -> Spread:
    return _shares((amount(rolled), chance) for rolled, chance in totals)


def _shares(weighted: Iterable[tuple[int, float]]) -> Spread:
    merged: dict[int, float] = {}
    for value, chance in weighted:
        merged[value] = merged.get(value, 0.0) + chance
    whole = sum(merged.values())  # so that a lone amount has a chance of exactly 1
    return tuple([(value, chance / whole) for value, chance in merged.items()])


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
            self.counts: tuple[Count, ...] = ()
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
        result, counts = branch[0]
        if counts:
            self.counts += counts
        return result

    def count(self, side: int, amount: Amount, tell: Teller | None = None) -> bool:
        if not self.limited[side]:
            return False
        if any(count.out and count.side == side for count in self.counts):
            return True
        if not (branch := next(self.replay, None)):
            # Both branches keep the whole chance: the solver shares it by where the counter is.
            amounts = (
                ((amount, 1.0),) if isinstance(amount, int) else _amounts(amount, self.last[2])
            )
            outs = (False, True) if any(value for value, _ in amounts) else (False,)
            branch = self._fork([(Count(side, amounts, out), 1.0, ()) for out in outs])
        count: Count = branch[0]
        self.counts += (count,)
        return count.out

    def tell(self, event: object) -> None:
        pass

    def _fork(self, branches: list[Branch]) -> Branch:
        untried = iter(branches)
        self.untried.append(untried)
        self.trail.append(first := next(untried))
        return first
