"""Greedy Kingdom bots that look only at the next opponent: the baseline for `bench.bots`."""

from dataclasses import replace
from statistics import fmean

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import market, rest
from tiltyard.rulesets.kingdom.joust import Joust
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight
from tiltyard.rulesets.kingdom.orders import Action, DayOrder, Trade
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.solver import solve

WORTH_BUYING = 0.005  # the least gain in winning chance


def day_order(tournament: KingdomTournament, name: str) -> DayOrder:
    bot = GreedyBot(tournament, name)
    if not tournament.resting:
        return DayOrder(wear=bot.choose_what_to_wear())
    action = bot.choose_action()
    if (
        bot.rides_next
        or bot.knight.lacking
        or market.has_bargains(tournament.house, tournament.event)
    ):
        bot.shop()
    return DayOrder(action=action, trades=tuple(bot.trades), lances=bot.knight.lances)


class GreedyBot:
    """Plans one knight's day. `knight` is the knight as the plan so far would leave them."""

    def __init__(self, tournament: KingdomTournament, name: str) -> None:
        self.tournament = tournament
        self.house = tournament.house
        self.knight = tournament.sheets[name].public()
        self.trades: list[Trade] = []
        due = [one for one in tournament.schedule.rounds[-1] if not one.winner]
        self.rides_next = any(name in pair for pair in tournament.next_pairs(due))
        self.rivals = [self.armed(tournament.sheets[rival].public()) for rival in self.next_foes()]

    def next_foes(self) -> list[str]:
        """The next opponent, or those who may turn out to be."""
        fixtures, name = self.tournament.schedule.rounds[-1], self.knight.name
        at = next(at for at, fixture in enumerate(fixtures) if name in fixture.sides)
        fixture = fixtures[at ^ 1] if fixtures[at].winner and len(fixtures) > 1 else fixtures[at]
        foes = [fixture.winner] if fixture.winner else fixture.sides
        return [foe for foe in foes if foe and foe != name] or [name]

    def armed(self, knight: Knight) -> Knight:
        """A rival with no lance will have bought one by then."""
        return replace(knight, lances=knight.lances or (market.middling_lance(self.house),))

    def chance(self, knight: Knight) -> float:
        if knight.lacking:
            return 0.0
        return fmean(solve(Joust(knight, rival, self.house)).win for rival in self.rivals)

    def choose_action(self) -> Action:
        actions = self.tournament.standing_actions(self.knight.name)
        action = max(actions, key=self.worth) if len(actions) > 1 else actions[0]
        if action.deed == "train" and action.target:
            self.knight = rest.trained(self.house, self.knight, action.target)
        return action

    def worth(self, action: Action) -> float:
        """Roughly what an action adds to the chance of the title, as a gain in one joust."""
        knight = self.armed(self.knight)
        now = self.chance(knight)
        later = self.tournament.jousts_in_round.bit_length() - 1  # rounds after this one
        if action.deed == "train" and action.target:
            gain = self.chance(rest.trained(self.house, knight, action.target)) - now
            return gain + later * 0.02 * (action.target in ("Eye", "Balance"))
        if action.deed == "attend services":
            blessed = (replace(knight, blessings=(*knight.blessings, s)) for s in JOUSTING_STATS)
            return fmean(map(self.chance, blessed)) - now
        # Courting and the crowd bring ducats, which count only if there are jousts to spend on.
        if action.deed == "court":
            return 0.03 * min(later, 2) * (len(self.tournament.remaining()) <= 16) * now
        spoiled = (
            knight.shared_time or "share time" in self.house.happening(self.tournament.event).after
        )
        return 0.0 if spoiled or not self.rides_next else 0.04 * min(later, 2) * now

    def shop(self) -> None:
        """Buy the best value for money, again and again, while anything is worth buying."""
        self.sell_down_for_a_lance()
        while True:
            now = self.chance(self.knight)
            offers = [
                (gain / (self.knight.ducats - after.ducats + 300) ** 0.5, trade, after)
                for trade, after in self.offers()
                if (gain := self.chance(after) - now) > WORTH_BUYING or self.knight.lacking
                if len(after.lacking) < max(len(self.knight.lacking), 1)
            ]
            if not offers:
                return
            _, trade, self.knight = max(offers, key=lambda offer: offer[0])
            self.trades.append(trade)

    def offers(self) -> list[tuple[Trade, Knight]]:
        knight, event = self.knight, self.tournament.event
        owned = market.belongings(knight)
        replaced = {trade.ware.kind for trade in self.trades} - {"lance", "artifact"}
        offers = []
        for ware in market.prices(self.house, event):
            if ware.kind in replaced or (ware in owned and ware.kind != "lance"):
                continue
            if (after := self.after(Trade("buy", ware))) and after.ducats <= knight.ducats:
                offers.append((Trade("buy", ware), after))
                if ware.kind == "lance" and knight.lances:
                    first = replace(after, lances=(ware.lance, *knight.lances))
                    offers.append((Trade("buy", ware), first))
        return offers

    def after(self, trade: Trade) -> Knight | None:
        order = DayOrder(trades=(trade,))
        try:
            return rest.outfit(self.house, self.tournament.event, self.knight, order)
        except Refused:
            return None

    def sell_down_for_a_lance(self) -> None:
        """With no lance and no money, a worse armour or steed beats a forfeit."""
        event = self.tournament.event
        if self.knight.lances or rest.cheapest_kit(self.house, event, self.knight):
            return
        trades = [Trade("sell", ware) for ware in market.belongings(self.knight)]
        trades += [Trade("buy", ware) for ware in market.prices(self.house, event)]
        ways = [
            (self.chance(self.armed(after)), trade, after)
            for trade in trades
            if (after := self.after(trade)) and after.lacking == ["lance"]
            if rest.cheapest_kit(self.house, event, after)
        ]
        if ways:
            _, trade, self.knight = max(ways, key=lambda way: way[0])
            self.trades.append(trade)

    def choose_what_to_wear(self) -> tuple[tuple[str, bool], ...]:
        for name in dict.fromkeys(self.knight.artifacts):
            order = DayOrder(wear=((name, name not in self.knight.worn),))
            other = rest.outfit(self.house, None, self.knight, order)
            self.knight = max(self.knight, other, key=self.chance)
        return tuple(
            (name, name in self.knight.worn) for name in dict.fromkeys(self.knight.artifacts)
        )
