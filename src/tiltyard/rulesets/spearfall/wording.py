"""The herald's words for a Spearfall fight."""

from collections.abc import Iterator
from functools import partial

from tiltyard.engine import Line, Phrase, Wording
from tiltyard.rulesets.spearfall import events
from tiltyard.text import listing

story = partial(Phrase, "story")
highlight = partial(Phrase, "highlight")

_APPROACHES = {
    "Athletics": (
        "{fighter} drives forward and takes the middle of the ring",
        "{fighter} sets a pace that is hard to live with",
    ),
    "Insight": (
        "{fighter} sees the next move before it is made",
        "A glance gives the plan away, and {fighter} catches it",
    ),
    "Perception": (
        "{fighter} spots a guard carried an inch too low",
        "{fighter} marks the sun, the sand and a favoured foot",
        "Nothing in the ring escapes {fighter}",
    ),
    "Deception": (
        "{fighter} shows a limp that was not there this morning",
        "{fighter} looks high, and means low",
    ),
    "Performance": (
        "{fighter} whirls the weapon overhead for the cheap seats",
        "{fighter} finds time for a bow to the stands",
    ),
    "Intimidation": (
        "{fighter} says something quiet, and it is not a greeting",
        "{fighter} walks in without blinking",
    ),
    "Acrobatics": (
        "{fighter} is never twice in the same place",
        "{fighter} rolls, and comes up on the blind side",
    ),
}
_FAILED = story(
    "{fighter} tries {approach}, and gains nothing by it.",
    "{approach} does nothing for {fighter} this time.",
    "{fighter} looks to {approach} for an edge, and finds none.",
)
_SQUARED = story(
    "{first} and {second} touch weapons. First to {goal}, or the last one standing.",
    "The sand is raked for {first} and {second}: {goal} will win it, or a knockout.",
    "The marshal calls {first} and {second} to the mark, to fight to {goal} or a knockout.",
)


def squared(event: events.Squared) -> Iterator[Line | Phrase]:
    yield _SQUARED
    for fighter, team in zip((event.first, event.second), event.teams, strict=True):
        if team:
            yield Line("note", f"In the corner of {fighter}: {listing(team)}.")


def approached(event: events.Approached) -> Iterator[Phrase]:
    ways = _APPROACHES.get(event.approach, ("{fighter} finds an edge",))
    flourish = ", and it could not be better done" * (event.how == "critical success")
    yield story(*(f"{way}{flourish} ({{gives}})." for way in ways))


def stance(*ways: str) -> Phrase:
    return story(*(f"{{fighter}} {way} ({{how}} stance: {{gives}})." for way in ways))


WORDING: Wording = {
    "Squared": squared,
    "Rallied.success": story(
        "{teammate} leaps on the rail and starts a chant for {fighter}.",
        "{teammate} tells the stands what {fighter} did last spring, and it grows in the telling.",
        "{teammate} gets the front row stamping for {fighter}.",
    ),
    "Rallied.failure": story(
        "{teammate} starts a chant for {fighter}, and finishes it alone.",
        "{teammate} means to praise {fighter}, and insults the town.",
        "A song about {fighter} earns {teammate} half a cabbage.",
    ),
    "CrowdTurned.cheering": story(
        "The crowd roars for {fighter} ({modifier:+} to every roll).",
        "Now the cheers are for {fighter} ({modifier:+} to every roll).",
        "The name of {fighter} goes round the stands ({modifier:+} to every roll).",
    ),
    "CrowdTurned.booing": story(
        "Boos rain down on {fighter} ({modifier:+} to every roll).",
        "The stands turn on {fighter} ({modifier:+} to every roll).",
    ),
    "CrowdTurned.calmed": story(
        "The booing of {fighter} dies away.", "The crowd will give {fighter} another chance."
    ),
    "CrowdTurned.cooled": story(
        "The cheers for {fighter} falter.", "The crowd is no longer so sure of {fighter}."
    ),
    "Coached.critical success": story(
        "{teammate} says just the right thing, and {fighter} has advantage on {approach}.",
        "Three words from {teammate}, and {fighter} sees it all: advantage on {approach}.",
    ),
    "Coached.success": story(
        "{teammate} has sound advice for {fighter}: {bonus:+} to {approach}.",
        "{fighter} listens to {teammate}, and nods: {bonus:+} to {approach}.",
        "A shout from {teammate} steadies {fighter}: {bonus:+} to {approach}.",
    ),
    "Coached.failure": story(
        "{teammate} only puts {fighter} off: disadvantage on {approach}.",
        "{fighter} turns to hear {teammate}, and loses the thread: disadvantage on {approach}.",
    ),
    "Coached.critical failure": story(
        "{teammate} gives three orders at once, and {fighter} can make no use of {approach}.",
        "Whose left? {teammate} so muddles {fighter} that {approach} is not even rolled.",
    ),
    "Approached": approached,
    "Approached.failure": _FAILED,
    "StanceTaken": stance("takes guard"),
    "StanceTaken.Aggressive": stance("leans in, guard open", "comes straight on"),
    "StanceTaken.Wild": stance("throws the lessons away", "comes in whirling"),
    "StanceTaken.Counter": stance("waits for a mistake", "invites the first blow"),
    "StanceTaken.Defensive": stance("closes up tight", "gives ground behind a high guard"),
    "StanceTaken.Acrobatic": stance("is up on light feet", "sways, ready to spring"),
    "StanceTaken.Balanced": stance("stands square", "keeps an even guard", "settles and breathes"),
    "Tied": story("They start in the same instant.", "Neither is a hair ahead of the other."),
    "Seized": story(
        "{fighter} moves first.",
        "{fighter} is the quicker.",
        "{foe} hesitates, and {fighter} does not.",
        "The opening falls to {fighter}.",
    ),
    "Swung.miss": story(
        "{fighter} lunges, and finds only air.",
        "{fighter}'s blow skids off {foe}'s guard.",
        "{foe} leans back, and the point goes by.",
        "{fighter} cuts, and wounds the sand.",
        "{foe} takes it on the haft without a blink.",
        "{fighter} swings a hand's breadth short.",
        "{fighter} strikes where {foe} was a moment ago.",
    ),
    "Swung.hit": story(
        "{fighter} gets inside {foe}'s guard.",
        "{fighter} goes high, then low, and finds the gap.",
        "{fighter} thrusts, and the aim is true.",
        "A cut from {fighter} is on its way to {foe}'s ribs.",
    ),
    "Swung.critical hit": highlight(
        "{fighter} puts everything into one blow at {foe}'s head: a critical hit!",
        "A critical hit! {fighter} strikes too fast for the stands to follow.",
    ),
    "Defended.dodge": story(
        "{fighter} twists away at the last moment, and both must approach afresh.",
        "{fighter} ducks under it and out of reach. They circle, and approach again.",
    ),
    "Defended.parry": story(
        "{fighter} beats it aside just in time, and the initiative is anyone's.",
        "A ringing parry from {fighter}! Back to initiative.",
    ),
    "Defended.dodge fails": story("{fighter} dodges too late.", "{fighter} dodges the wrong way."),
    "Defended.parry fails": story(
        "{fighter}'s parry is swept aside.", "{fighter} parries, a heartbeat slow."
    ),
    "Defended.none": story("{fighter} tries no defence.", "{fighter} stands and takes it."),
    "Countered.yes": story(
        "{fighter} strikes straight back.",
        "That leaves {foe} open, and {fighter} counterattacks.",
        "{fighter} answers at once.",
        "Now it is {fighter}'s turn.",
    ),
    "Countered.no": story(
        "{fighter} lets the chance go, and they roll for initiative again.",
        "{fighter} will not be drawn. Back to initiative.",
    ),
    "Landed": highlight(
        "A point to {fighter}!",
        "It lands on {foe}, and the marshal's flag goes up for {fighter}.",
        "{fighter} scores, and {foe} will have the bruise to prove it.",
    ),
    "Reeled.success": story(
        "{fighter} staggers, spits, and stays up.", "{fighter}'s knees buckle, and then hold."
    ),
    "Reeled.failure": story(
        "{fighter} takes one more step, and folds.", "{fighter} is asleep before reaching the sand."
    ),
    "TeamsMet": story(
        "For {first}: {first_members}. For {second}: {second_members}. "
        "The first to win {goal} takes the tie."
    ),
    "FightersNamed": highlight(
        "Fight {number}: {fighters[0]} steps out for {teams[0]}, and {fighters[1]} for {teams[1]}.",
        "Fight {number}: the marshal unfolds the names. {fighters[0]} for {teams[0]}, "
        "{fighters[1]} for {teams[1]}.",
    ),
    "FightEnded.points": highlight(
        "That is the fight: {fighter} beats {foe} on points, {score}.",
        "The marshal steps between them. {fighter} has beaten {foe}, {score}.",
    ),
    "FightEnded.knockout": highlight(
        "Knockout! {fighter} wins the fight, and {foe} is carried to the shade.",
        "{fighter} has knocked {foe} out, and that corner is a voice short.",
    ),
    "MatchEnded.points": highlight(
        "That is the fight: {winner} beats {loser} on points.",
        "The marshal steps between them. {winner} has beaten {loser} on points.",
    ),
    "MatchEnded.knockout": highlight(
        "Knockout! {winner} wins, and {loser} is carried to the shade.",
        "The score no longer matters: {winner} has knocked {loser} out.",
    ),
}
