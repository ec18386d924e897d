"""Kingdom's bots: against fixed orders for the rest days, and against greedy bots.

The greedy ones are in `baseline_bots`. There are four knights to a team, and each seed is played
twice, with the teams swapped. Equal bots would take half of the titles.
"""

import random
from math import sqrt
from operator import sub
from statistics import fmean, quantiles, stdev

import tiltyard
from bench import baseline_bots, fields
from tiltyard.bots import Bots, turn_orders
from tiltyard.dice import QuietRoller
from tiltyard.engine import Position
from tiltyard.engine.game import Game, Orders, OrdersDue, Settle, run
from tiltyard.engine.match import StepDue
from tiltyard.lab.contender import Trial
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom import RULES
from tiltyard.rulesets.kingdom.bot.chances import kits_under
from tiltyard.solver.clash import draw_ending

SEEDS = 600
ORDERS = [f"train {stat}" for stat in ("Balance", "Build", "Eye", "Muscle")]
ORDERS += ["court", "share time", "attend services"]
FIRST, SECOND = range(40), range(40, 540)  # the tournaments that sift the orders, and that measure


def title(field, team, seed):
    """Whether the team takes the title, and the same less the luck that it had in its jousts.

    That luck is known exactly and averages nothing, so the second has the same mean and less noise.
    """
    dice, luck, lucky = QuietRoller(seed), random.Random(seed), []
    tournament = RULES.start(field, field[0].house, dice)

    def order(name):
        if name in team:
            return turn_orders(tournament)(name)
        return baseline_bots.day_order(tournament, name)

    def answer(due):
        if isinstance(due, OrdersDue):
            return Orders({name: order(name) for name in due.entrants})
        if not isinstance(due, StepDue):
            return Bots(luck)(due)
        first, second = pair = due.match.pair
        win, verdict = draw_ending(due.match.contest, luck.random())
        side = (first in team) - (second in team)
        lucky.append(side * (1 - verdict.winner - win) / tournament.jousts_in_round)
        return Settle(pair, Position(verdict.state, (0, 0), verdict=verdict))

    run(Game(tournament), answer, dice)
    return tournament.champion in team, (tournament.champion in team) - sum(lucky)


def both_ways(seed):
    field = fields.sheets(fields.kingdom, 8, seed)
    names = [knight.name for knight in field]
    results = [title(field, team, seed) for team in (names[:4], names[4:])]
    return [fmean(both) for both in zip(*results, strict=True)]


def table_errors():
    """How far the bots' table is from the exact chance, for pairs of random knights."""
    field = fields.sheets(fields.kingdom, 1000)
    kits = kits_under(field[0].house)
    for at in range(0, len(field), 2):
        weighed = kits.table.chances(kits.of(field[at]), kits.table.facing(kits.of(field[at + 1])))
        yield abs(weighed - tiltyard.odds(field[at], field[at + 1]).win)


def mean_and_margin(values):
    return fmean(values), 1.96 * stdev(values) / sqrt(len(values))


def fixed_orders(case):
    """What each Rest Day order gains on the bot, for one knight with the same draws and dice.

    Those that might gain anything are measured again, in new tournaments.
    """
    name, field, at = case
    knight, trial = field[at], Trial(field[:at] + field[at + 1 :], seed=1)

    def gains(orders, numbers):
        bot = trial((knight, numbers))
        fixed = {x: trial((knight.with_orders({"Rest Day": x}), numbers)) for x in orders}
        return fmean(bot), {x: mean_and_margin(list(map(sub, fixed[x], bot))) for x in orders}

    sifted = gains(ORDERS, FIRST)[1]
    close = [x for x in ORDERS if sum(sifted[x]) > 0] or [max(ORDERS, key=sifted.get)]
    bot, measured = gains(close, SECOND)
    said = (
        f"{x} {100 * gain:+.1f} +- {100 * margin:.1f}" for x, (gain, margin) in measured.items()
    )
    return f"{name}, {knight.name}: the bot takes {bot:.1%}; {'; '.join(said)}"


def cases():
    examples = [knight.public() for knight in tiltyard.example_sheets("kingdom")[:8]]
    yield from (("Examples", examples, at) for at in range(8))
    for count, seed in ((4, 21), (8, 22), (8, 23), (8, 24), (16, 25)):
        yield f"Random {count}, seed {seed}", fields.sheets(fields.kingdom, count, seed), 0


def main():
    errors = list(table_errors())
    print(f"The table's error: mean {fmean(errors):.1%}, p95 {quantiles(errors, n=20)[-1]:.1%}")
    with Workers() as workers:
        print(*workers.map("", fixed_orders, list(cases())), sep="\n")
        results = workers.map("", both_ways, range(SEEDS))
    for name, shares in zip(
        ("as they fell", "less joust luck"), zip(*results, strict=True), strict=True
    ):
        share, margin = mean_and_margin(shares)
        print(f"Share of {2 * SEEDS:,} titles, {name}: {share:.1%} +- {margin:.1%} (95%)")


if __name__ == "__main__":
    main()
