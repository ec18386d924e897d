"""The Kingdom bots against the greedy ones in `baseline_bots`, four knights to a team.

Each seed is played twice, with the teams swapped. Equal bots would take half of the titles.
"""

import random
from math import sqrt
from statistics import fmean, quantiles, stdev

import tiltyard
from bench import baseline_bots, fields
from tiltyard.bots import Bots, turn_orders
from tiltyard.dice import QuietRoller
from tiltyard.engine import Position
from tiltyard.engine.game import Game, Orders, OrdersDue, Settle, run
from tiltyard.engine.match import StepDue
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom import RULES
from tiltyard.rulesets.kingdom.bot.chance_table import chance_table, chances
from tiltyard.rulesets.kingdom.bot.shopping import offers_under
from tiltyard.solver.clash import draw_ending

SEEDS = 600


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
    kits, table = offers_under(field[0].house).kits(field), chance_table(field[0].house)
    for at in range(0, len(field), 2):
        weighed = table.run(chances, kits[at : at + 1], kits[at + 1 : at + 2])[0]
        yield abs(weighed - tiltyard.odds(field[at], field[at + 1]).win)


def main():
    errors = list(table_errors())
    print(f"The table's error: mean {fmean(errors):.1%}, p95 {quantiles(errors, n=20)[-1]:.1%}")
    with Workers() as workers:
        results = workers.map("", both_ways, range(SEEDS))
    for name, shares in zip(
        ("as they fell", "less joust luck"), zip(*results, strict=True), strict=True
    ):
        margin = 1.96 * stdev(shares) / sqrt(SEEDS)
        print(f"Share of {2 * SEEDS:,} titles, {name}: {fmean(shares):.1%} +- {margin:.1%} (95%)")


if __name__ == "__main__":
    main()
