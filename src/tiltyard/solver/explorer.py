"""The dice object for odds: it runs a rule over every reading of every roll."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tiltyard.dice import Dice, Event, Pool, Reading, Roll, total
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


@lru_cache(maxsize=8192)
def readings(pool: Pool, bonus: int, read: Reading[Any]) -> list[Branch]:
    """Group a pool's values by reading. Equal `read`s, such as named tuples, share the work."""
    groups: dict[Any, list[tuple[int, float]]] = {}
    for die, chance in chances(pool):
        groups.setdefault(read(die, bonus), []).append((die + bonus, chance))
    return [
        (reading, sum([chance for _, chance in totals]), tuple(totals))
        for reading, totals in groups.items()
    ]


class Explorer(Dice):
    """Runs a rule again and again, taking the next branch each time, like an odometer."""

    def __init__(
        self, limited: tuple[bool, bool] = (False, False), parts: dict[Any, Any] | None = None
    ) -> None:
        self.limited = limited  # whether each side's counter can end the contest
        self.parts: dict[Any, list[Branch]] = {} if parts is None else parts

    def paths(self, rule: Callable[..., Any], *args: Any) -> list[Path]:
        """Every way that `rule(*args)` can go. The arguments must hand it this explorer."""
        self.forks: list[list[Branch]] = []
        self.taken: list[int] = []
        forks, taken = self.forks, self.taken
        paths: list[Path] = []
        while True:
            self.depth = 0
            self.chance = 1.0
            self.counts: tuple[Count, ...] = ()
            result = rule(*args)
            paths.append((self.chance, result, self.counts))
            while forks and taken[-1] == len(forks[-1]) - 1:
                forks.pop()
                taken.pop()
            if not forks:
                return paths
            taken[-1] += 1

    def outcomes(self, rule: Callable[..., Hashable], *args: Any) -> dict[Any, float]:
        """The chance of each result of `rule(dice, *args)`."""
        merged: dict[Any, float] = {}
        for chance, result, _ in self.paths(rule, self, *args):
            merged[result] = merged.get(result, 0.0) + chance
        return merged

    def roll(self, roll: Roll, read: Reading[Any]) -> Any:
        if self.depth == len(self.forks):
            self._fork(readings(roll.pool, total(roll.modifiers), read))
        self.last = self._follow()
        return self.last[0]

    def part(self, rule: Callable[..., Any], *args: Any, **kw: Any) -> Any:
        if self.depth == len(self.forks):
            key = (rule, args, *kw.items())
            if key not in self.parts:
                found = Explorer(parts=self.parts).outcomes(lambda dice: rule(dice, *args, **kw))
                self.parts[key] = [(result, chance, ()) for result, chance in found.items()]
            self._fork(self.parts[key])
        return self._follow()[0]

    def count(self, side: int, amount: Amount, tell: Teller | None = None) -> bool:
        if not self.limited[side]:
            return False
        if any(count.out and count.side == side for count in self.counts):
            return True
        if self.depth == len(self.forks):
            # Both branches keep the whole chance: the solver shares it by where the counter is.
            amounts = self._amounts(amount)
            outs = (False, True) if any(value for value, _ in amounts) else (False,)
            self._fork([(Count(side, amounts, out), 1.0, ()) for out in outs])
        count: Count = self._follow()[0]
        self.counts += (count,)
        return count.out

    def tell(self, event: Event) -> None:
        pass

    def _amounts(self, amount: Amount) -> Spread:
        if isinstance(amount, int):
            return ((amount, 1.0),)
        merged: dict[int, float] = {}
        for rolled, chance in self.last[2]:
            value = amount(rolled)
            merged[value] = merged.get(value, 0.0) + chance
        whole = sum(merged.values())  # so that a lone amount has a chance of exactly 1
        return tuple((value, chance / whole) for value, chance in merged.items())

    def _fork(self, branches: list[Branch]) -> None:
        self.forks.append(branches)
        self.taken.append(0)

    def _follow(self) -> Branch:
        depth = self.depth
        branch = self.forks[depth][self.taken[depth]]
        self.depth = depth + 1
        self.chance *= branch[1]
        return branch
