"""The herald's words for Kingdom."""

from collections.abc import Iterator

from tiltyard.dice import total
from tiltyard.engine import Block, Line, Phrase, Wording
from tiltyard.engine.story import itemised, literally
from tiltyard.rulesets.kingdom import boards, events
from tiltyard.rulesets.kingdom.house import CATALOGUE
from tiltyard.rulesets.kingdom.knight import STATS
from tiltyard.text import listing, plural

_ENTRANCES = Phrase(
    "story",
    "Make way for {knight} of {homeland}!",
    "From {homeland} comes {knight}, with banners flying.",
    "{homeland} sends {knight} to uphold its name.",
    "Trumpets for {knight}, the pride of {homeland}!",
    "Dusty from the {homeland} road, {knight} salutes the royal box.",
    "The shield of {homeland} goes up on the tree: {knight} will answer for it.",
    "Here is {knight} of {homeland}, who has talked of nothing else since winter.",
    "The heralds call {homeland}, and {knight} rides out.",
)
_BETS = Phrase(
    "story",
    "The stands lay {pools[0]} ducats on {first} and {pools[1]} on {second}.",
    "Purses open along the rail: {pools[0]} ducats say {first}, {pools[1]} say {second}.",
    "The bookmakers chalk up {pools[0]} ducats for {first} and {pools[1]} for {second}.",
)
_PAID = Phrase(
    "story",
    "The backers of {loser} pay up: {ducats:,} ducats to {knight}, whose Renown is now {renown}.",
    "{knight} rides off with {ducats:,} ducats and a Renown of {renown}.",
    "A page counts out {ducats:,} ducats for {knight}, whose Renown rises to {renown}.",
)


def presented(event: events.Presented) -> Iterator[Block | Phrase]:
    stats = ", ".join(f"{name} {value}" for name, value in zip(STATS, event.stats, strict=True))
    player = f"Played by {event.player}. " if event.player else ""
    kit = f"{event.armour}, {event.steed} steed; lances: {boards.rack(event.lances)}"
    yield _ENTRANCES
    yield Line("note", f"{player}{stats}. {kit}.")


def day_began(event: events.DayBegan) -> Iterator[Block]:
    yield Line("heading", f"Day {event.day}: {event.round or 'a day of rest'}")


def bets_placed(event: events.BetsPlaced) -> Iterator[Block | Phrase]:
    yield Line("dice", f"Crowd {total(event.crowd)}: {itemised(event.crowd)}")
    yield _BETS


def paid(event: events.Paid) -> Iterator[Block | Phrase]:
    factors = "".join(f" x {source} {factor}" for source, factor in event.multipliers)
    yield Line("dice", f"Winnings: bets on {event.loser} {event.pool}{factors} = {event.ducats:,}")
    yield _PAID


def wavered(event: events.MaidenWavered) -> Iterator[Block]:
    yield Line("story", f"{event.maiden} can't decide between {listing(event.knights)}.")


def day_closed(event: events.DayClosed) -> Iterator[Block]:
    yield Line("subheading", f"Sundown, day {event.day}")
    yield event.bracket
    yield boards.purses(event.knights)
    if event.free_maidens and len(event.knights) > 1:
        count = plural(len(event.free_maidens), "maiden")
        yield Line("note", f"{count} without a favourite: {listing(event.free_maidens)}.")


def event_began(event: events.EventBegan) -> Iterator[Phrase]:
    # Older records hold no words.
    words = event.words or CATALOGUE["day_events"].get(event.event, {}).get("words", ())
    tidings = [literally(one) + " ({event}: {effect}.)" for one in words]
    yield Phrase("highlight", *(tidings or ["{event} begins: {effect}."]))


WORDING: Wording = {
    "Presented": presented,
    "DayBegan": day_began,
    "BetsPlaced": bets_placed,
    "Paid": paid,
    "MaidenWavered": wavered,
    "DayClosed": day_closed,
    "MaidenArrived": Phrase(
        "story",
        "{maiden} of {homeland} takes her seat in the gallery.",
        "Beside the queen sits {maiden} of {homeland}, her favour still pinned to her sleeve.",
        "{maiden} has come all the way from {homeland}, and looks hard to impress.",
        "Heads turn as {maiden} of {homeland} climbs to the gallery.",
    ),
    "MaidenArrived.spoken for": Phrase(
        "highlight",
        "{maiden} of {homeland} knows the colours of home at once: {knight} has her favour.",
    ),
    "EventBegan": event_began,
    "Affected": Phrase("note", "{event} leaves {knight} with {effect} for the next joust."),
    "EventWentOn": Phrase("note", "{event} goes on: {effect}."),
    "EventEnded": Phrase("note", "{event} is over."),
    "MaidenChose": Phrase(
        "highlight",
        "{maiden} ties her ribbon to the arm of {knight}.",
        "A glove drops from the gallery: {maiden} has chosen {knight}.",
        "{maiden} has eyes only for {knight}, and lets the whole field know it.",
        "{knight} bows, and rises wearing the colours of {maiden}.",
    ),
    "MaidenFreed": Phrase(
        "story",
        "{maiden} takes back her ribbon from {knight}.",
        "{maiden} sighs for {knight}, briefly, and looks over the field again.",
        "With {knight} gone, {maiden} is free to choose anew.",
    ),
    "ArtifactGiven": Phrase(
        "highlight",
        "{maiden} presses a gift on {knight} for the final: the {artifact} ({effect}).",
        "From {maiden}, wrapped in silk, {knight} receives the {artifact} ({effect}).",
    ),
    "Trained.Balance": Phrase(
        "story",
        "{knight} rides all day without stirrups. Balance is now {now}.",
        "{knight} walks the top rail of the tilt until dusk. Balance is now {now}.",
        "{knight} trots laps with a full cup in hand. Balance is now {now}.",
    ),
    "Trained.Build": Phrase(
        "story",
        "{knight} lets the squires swing sandbags at will. Build is now {now}.",
        "{knight} dines three times and wrestles the farrier. Build is now {now}.",
    ),
    "Trained.Eye": Phrase(
        "story",
        "{knight} tilts at rings until the light fails. Eye is now {now}.",
        "{knight} picks apples off a post at full gallop. Eye is now {now}.",
        "{knight} wears out a quintain. Eye is now {now}.",
    ),
    "Trained.Muscle": Phrase(
        "story",
        "{knight} carries the smith's anvil round the camp. Muscle is now {now}.",
        "{knight} splits the kitchens' firewood for a week. Muscle is now {now}.",
    ),
    "Courted": Phrase(
        "story",
        "{knight} sings under the window of {maiden} (+{bonus} when she next chooses).",
        "{knight} walks the gardens with {maiden} (+{bonus} when she next chooses).",
        "{knight} sends {maiden} a poem, mostly original (+{bonus} when she next chooses).",
    ),
    "SharedTime": Phrase(
        "story",
        "{knight} stands a round for the commons (next winnings x{multiplier}).",
        "{knight} lets half the town's children try on the helm (next winnings x{multiplier}).",
        "{knight} tells tall tales in the ale tent (next winnings x{multiplier}).",
    ),
    "SharedTime.poisoned": Phrase(
        "story",
        "{knight} drinks with the commons and regrets it (next joust: winnings x{multiplier},"
        " but -{poison} Eye and Balance).",
    ),
    "Blessed": Phrase(
        "story",
        "{knight} kneels to Ironfist, and rises with +{bonus} {stat} for the next joust.",
        "Ironfist hears the vigil of {knight}: +{bonus} {stat} for the next joust.",
    ),
    "Traded.buy": Phrase("note", "{knight} buys {ware} for {price:,} ducats."),
    "Traded.sell": Phrase("note", "{knight} sells {ware} for {price:,} ducats."),
    "Wore": Phrase("note", "{knight} puts on the {artifact}."),
    "Wore.off": Phrase("note", "{knight} leaves the {artifact} in the tent."),
    "JoustCalled": Phrase(
        "subheading", "{knights[0]} of {homelands[0]} against {knights[1]} of {homelands[1]}"
    ),
    "MatchBegan": Phrase(
        "story",
        "{first} and {second} ride to their ends of the tilt and lower their visors.",
        "The marshal lifts his staff. {first} salutes, and {second} salutes back.",
        "A hush falls as {first} and {second} take their lances.",
        "{first} waits, still as a post, while {second}'s horse paws the sand.",
    ),
    "BoutBegan": Phrase(
        "story",
        "Bout {bout}. {first} rides in the {first_stance} stance, {second} in the {second_stance}.",
        "Bout {bout}. The flag drops, and {first}'s {first_stance} stance runs at {second}'s"
        " {second_stance}.",
        "Bout {bout}. {first} takes the {first_stance}; {second} answers with the {second_stance}.",
        "Bout {bout}. Spurs in! It is the {first_stance} for {first} against the {second_stance}"
        " for {second}.",
    ),
    "BoutBegan.alike": Phrase(
        "story",
        "Bout {bout}. {first_stance} meets {second_stance} as {first} and {second} charge.",
        "Bout {bout}. Both knights come on in the {first_stance} stance.",
        "Bout {bout}. {first} and {second} have the same thought: the {first_stance}.",
        "Bout {bout}. Turf flies, and it is the {first_stance} on both sides of the tilt.",
    ),
    "Struck.miss": Phrase(
        "story",
        "{striker}'s point finds only air.",
        "{target} sways aside, and {striker} thunders past.",
        "{striker} aims too high, and ruffles a plume.",
        "{striker}'s lance wavers at the last stride and slides wide.",
        "{target} is simply not where {striker} aimed.",
        "{striker} misses, to groans from the cheap seats.",
        "{target} leans away, and {striker} has nothing to show for the ride.",
    ),
    "Struck.hit": Phrase(
        "story",
        "{striker} strikes {target} square on the shield (+{points}).",
        "{striker}'s lance rings on {target}'s breastplate (+{points}).",
        "A clean hit by {striker}! {target} rocks, but stays up (+{points}).",
        "{striker} catches {target} on the shoulder (+{points}).",
        "{target} takes {striker}'s point full in the chest and rides on (+{points}).",
        "{striker} leaves a dent that {target}'s armourer will remember (+{points}).",
        "{striker} hits, and {target} has to grab for the reins (+{points}).",
    ),
    "Struck.hit and breaks": Phrase(
        "story",
        "{striker}'s lance bursts to splinters on {target} (+{points}).",
        "Crack! {striker} hits {target}, and rides on holding a stump (+{points}).",
        "{striker} strikes true, but {target} is harder than the wood (+{points}).",
        "Shards rain on the front row as {striker} breaks a lance on {target} (+{points}).",
    ),
    "Struck.unseats": Phrase(
        "highlight",
        "{striker} lifts {target} clean out of the saddle! (+{points})",
        "{striker}'s blow lands like a ram, and {target}'s horse goes on alone! (+{points})",
        "{target} meets {striker}'s lance, the sky and the ground, in that order! (+{points})",
        "Down goes {target}, heels over helm, before {striker}'s lance! (+{points})",
    ),
    "Struck.unseats and breaks": Phrase(
        "highlight",
        "{striker}'s lance shatters, and {target} goes down among the pieces! (+{points})",
        "Wood and rider fly together: {striker} breaks a lance and unseats {target}! (+{points})",
    ),
    "MatchEnded.unseating": Phrase(
        "highlight",
        "{winner} wins by unseating! The squires run to help {loser} up.",
        "{loser} lies in the sand, and the joust belongs to {winner}.",
        "No need to count points: {winner} is still mounted, and {loser} is not.",
    ),
    "MatchEnded.points": Phrase(
        "highlight",
        "The last bout is ridden, and {winner} beats {loser} on points.",
        "The judges count their tally sticks: {winner} wins on points.",
        "{loser} kept the saddle to the end, but the points go to {winner}.",
    ),
    "MatchEnded.lances": Phrase(
        "highlight",
        "There is no lance left to hand up. The joust ends here, and {winner} wins on points.",
        "An empty rack stops the joust, with {winner} ahead of {loser} on points.",
    ),
    "MatchEnded.both fell, points": Phrase(
        "highlight", "Both knights are down! The points decide, and they favour {winner}."
    ),
    "MatchEnded.both fell, lance": Phrase(
        "highlight",
        "Both are down and the points are level, but {loser} is without a lance: {winner} wins.",
    ),
    "MatchEnded.maiden": Phrase(
        "highlight",
        "Nothing parts them but a ribbon. {winner} wears a maiden's favour, and so wins.",
        "All is level, so the judges look to the gallery: a maiden's favour wins it for {winner}.",
    ),
}
