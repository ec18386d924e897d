"""The Kingdom bots against the greedy ones in `baseline_bots`, four knights to a team.

Each seed is played twice, with the teams swapped. Equal bots would take half of the titles.
"""

import random
from math import sqrt
from statistics import fmean, quantiles, stdev

import tiltyard
from bench import baseline_bots, fields
from tiltyard.bots import Bot, order_for
from tiltyard.bots.scales import chances, scales_for
from tiltyard.bots.shopping import outfitter
from tiltyard.dice import QuietRoller
from tiltyard.engine import Position
from tiltyard.engine.tournament import carry_out
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom import RULES
from tiltyard.solver.clash import draw_ending

SEEDS = 600


def title(field, team, seed):
    """Whether the team takes the title, and the same less the luck that it had in its jousts.

    That luck is known exactly and averages nothing, so the second has the same mean and less noise.
    """
    dice, luck, lucky = QuietRoller(seed), random.Random(seed), []
    tournament = RULES.start(field, field[0].house, dice)

    def order(name):
        return (order_for if name in team else baseline_bots.day_order)(tournament, name)

    def run(joust, *_):
        win, verdict, _ = draw_ending(joust, luck.random())
        side = (joust.names[0] in team) - (joust.names[1] in team)
        lucky.append(side * (1 - verdict.winner - win) / tournament.jousts_in_round)
        return Position(verdict.state, (0, 0), verdict=verdict)

    while not tournament.champion:
        orders = {name: order(name) for name in tournament.called()}
        carry_out(tournament, orders, lambda joust: Bot(joust, luck), dice, run)
    return tournament.champion in team, (tournament.champion in team) - sum(lucky)


def both_ways(seed):
    field = fields.sheets(fields.kingdom, 8, seed)
    names = [knight.name for knight in field]
    results = [title(field, team, seed) for team in (names[:4], names[4:])]
    return [fmean(both) for both in zip(*results, strict=True)]


def table_errors():
    """How far the bots' table is from the exact chance, for pairs of random knights."""
    field = fields.sheets(fields.kingdom, 1000)
    kits, scales = outfitter(field[0].house).kits(field), scales_for(field[0].house)
    for at in range(0, len(field), 2):
        weighed = scales.weigh(chances, kits[at : at + 1], kits[at + 1 : at + 2])[0]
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
