"""The crowd, its bets and the winner's purse."""

from math import prod
from typing import NamedTuple

from tiltyard.dice import Dice, Pool, Roll, total
from tiltyard.rulesets.kingdom.events import BetsPlaced, Paid
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight


class Bets(NamedTuple):
    pools: tuple[int, int]
    crowd: int


def place_bets(
    house: House, knights: tuple[Knight, Knight], jousts: int, event: str | None, dice: Dice
) -> Bets:
    """`jousts` is how many places the round has for one: 1 in the final, 2 in the half-finals."""
    base = {1: house.final_crowd, 2: house.half_final_crowd}.get(jousts, house.crowd)
    base_dice = house.crowd if house.bets_start_at_3d10 else base
    pools, crowd = [], [("base", base)]
    for knight in knights:
        what = f"bets ({base_dice} dice + Renown {knight.renown})"
        pool = Pool(base_dice + knight.renown, house.bet_die)
        pools.append(dice.total(Roll(knight.name, what, pool)))
        crowd.append((f"{knight.name}'s Renown", knight.renown))
    emptiest = min(1 - total((*crowd,)), 0)  # an event never drives the last one away
    crowd.append((event or "event", max(house.amount(house.happening(event).crowd), emptiest)))
    dice.tell(BetsPlaced(knights[0].name, knights[1].name, (pools[0], pools[1]), (*crowd,)))
    return Bets((pools[0], pools[1]), total((*crowd,)))


def payment(house: House, winner: Knight, loser: Knight, pool: int, crowd: int) -> Paid:
    """What the winner gets of the loser's pool."""
    multipliers = [("crowd", crowd)]
    if winner.maiden:
        multipliers.append((winner.maiden, house.maiden_multiplier))
    if winner.shared_time:
        multipliers.append(("time with the crowd", house.sharing_multiplier))
    ducats = pool * prod([factor for _, factor in multipliers])
    renown = winner.renown + house.renown_for_a_win
    return Paid(winner.name, loser.name, pool, tuple(multipliers), ducats, renown)
