"""The maidens' gifts swing a final more than anything else, so forecasts take their luck out."""

from collections.abc import Mapping

import numpy as np

from tiltyard.engine import Id, Pair
from tiltyard.rulesets.kingdom.bot.chances import kits_under
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.tournament import KingdomTournament


def luck_of_the_gifts(
    tournament: KingdomTournament, pair: Pair, before: Mapping[Id, Knight]
) -> float:
    """The first knight's chance with the gifts that were just drawn, less its mean over all."""
    new = [tournament.sheets[one].artifacts[len(before[one].artifacts) :] for one in pair]
    if not any(new):
        return 0.0
    kits, gifts = kits_under(tournament.house), tournament.house.common_artifacts()
    ways, drawn = [], []
    for entrant, given in zip(pair, new, strict=True):
        knight = before[entrant]
        owning = [(*knight.artifacts, gift) for gift in gifts] if given else [knight.artifacts]
        ways.append(np.array([kits.of(knight.changed(artifacts=some)) for some in owning]))
        drawn.append(gifts.index(given[0]) if given else 0)
    chances = kits.table.chances(ways[0][:, None], kits.table.facing(ways[1]))
    return float(chances[drawn[0], drawn[1]] - chances.mean())
