"""The herald's words for the joust, the duel and the tourney."""

from collections.abc import Iterator

from tiltyard.engine import Block, Line, Phrase, Wording
from tiltyard.engine.events import Scored
from tiltyard.rulesets.pendragon import events
from tiltyard.rulesets.pendragon.game_wording import GAME_WORDING, story
from tiltyard.rulesets.pendragon.honours import cheers
from tiltyard.text import listing, plural

_ONE_LINE = 76
_OPENINGS = {
    "joust": "The lists are raked, the lances are stacked, and the horses know what is coming.",
    "duel": "A ring is roped off before the gallery, for two at a time on foot.",
    "archery": "The butts are set up, and the dogs are called off the range.",
    "falconry": "The company walks out to the water meadow, each with a bird on the fist.",
    "performance": "The torches are lit in the hall, and the judges take their seats.",
    "melee": "The teams line up across the field. The last with a fighter standing wins.",
}
_ENTRANCES = story(
    "{knight} hangs a shield on the tree of challenge.",
    "The heralds find {knight} in their rolls, and cry the name.",
    "Up goes the pavilion of {knight}, and the cooks are at work before the pegs are in.",
    "{knight} has ridden three days through the rain to be here.",
    "A stir at the gate: it is {knight}, with two squires and a spare horse.",
    "{knight} bows to the gallery, and more than one sleeve waves back.",
    "Late, and not sorry, comes {knight}.",
    "The marshal knows {knight} of old, and counts the benches.",
)
_UNHURT = story(
    "{knight} is unhurt: {working}.",
    "It gets no further than the harness of {knight}: {working}.",
    "Much noise, and no harm to {knight}: {working}.",
)
_HURT = story(
    "{knight} takes a wound of {wound}: {working}.",
    "That gets through, and costs {knight} {cost}: {working}.",
    "{knight} will feel it tomorrow, a wound of {wound}: {working}.",
)
_FALL = story(
    "No armour helps against the ground: the fall costs {knight} {cost}.",
    "The landing costs {knight} {cost}, armour or no.",
)
_MAJOR = story(
    "It is a major wound (CON {con} or more), and the chirurgeon is sent for.",
    "The stands go quiet: that is a major wound (CON {con} or more).",
)
_UNCONSCIOUS = Phrase(
    "highlight",
    "{knight} is down to {left}, and it takes {least} to stay conscious.",
    "With {left} of the {least} needed to stay conscious, {knight} sees the world go dark.",
)
_DYING = Phrase("highlight", "{knight} is dying, at {left}. Fetch a priest.")


def presented(event: events.Presented) -> Iterator[Block | Phrase]:
    numbers = ", ".join(f"{name} {value}" for name, value in event.numbers)
    facts = (event.player and f"Played by {event.player}", event.team and f"Team: {event.team}")
    yield _ENTRANCES
    yield Line("note", ". ".join([*filter(None, facts), numbers]) + ".")


def wounded(event: events.Wounded) -> Iterator[Phrase]:
    yield _FALL if not event.stopped else _HURT if event.wound else _UNHURT
    if event.major:
        yield _MAJOR
    if event.hit_points <= 0 < event.hit_points + event.wound:
        yield _DYING
    elif event.unconscious:
        yield _UNCONSCIOUS


def scored(event: Scored) -> list[Block]:
    """A line for each side, where one line would break in the middle on a MUSH."""
    sides = [f"{name}: {score}." for name, score in zip(event.names, event.scores, strict=True)]
    both = " ".join(sides)
    return [Line("note", text) for text in ([both] if len(both) <= _ONE_LINE else sides)]


def rested(event: events.Rested) -> Iterator[Block]:
    yield Line("story", f"Resting this wave, with no foe to hand: {listing(event.fighters)}.")


def field_held(event: events.FieldHeld) -> Iterator[Block]:
    standing = f"Still standing: {listing(event.standing)}."
    yield Line(
        "highlight", f"The marshal throws down the baton: victory to {event.team}! {standing}"
    )


def favoured(event: events.Favoured) -> Iterator[Block]:
    checks = f"Tourney checks: {cheers(event.criticals, event.successes)}"
    yield Line("highlight", f"The crowd has lost its heart to {listing(event.knights)} ({checks}).")


WORDING: Wording = {
    **GAME_WORDING,
    "Presented": presented,
    "EventOpened": lambda event: [Line("title", event.title), Line("story", _OPENINGS[event.how])],
    "Listed": Phrase("note", "Entered for this event: {names}."),
    "NotHeld": Phrase("highlight", "{title}: too few can take part, and it is not held."),
    "EventWon": Phrase(
        "highlight", "{title}: the prize goes to {winner}.", "{title}: {winner} takes the prize."
    ),
    "Scored": scored,
    "Withdrew": story("{name} withdraws, and so will stand last in the roll of honour."),
    "Rested": rested,
    "FieldHeld": field_held,
    "Favoured": favoured,
    "TermsCried": lambda event: [Line("note", f"Terms: {', '.join(event.terms)}.")],
    "Saluted.critical": story(
        "{knight} salutes with such an air that the stands rise as one.",
        "Flowers rain down on {knight}, who catches one without looking.",
    ),
    "Saluted.success": story(
        "{knight} makes a handsome salute, and is cheered for it.",
        "The crowd likes the look of {knight}, and says so.",
        "{knight} finds a word for the commons and a bow for the gallery.",
        "Children along the rail take up the name of {knight}.",
    ),
    "Saluted.failure": story(
        "{knight} salutes, but the crowd is watching a pie seller.",
        "There is thin applause for {knight}.",
        "Whatever {knight} calls to the stands is lost inside the helm.",
    ),
    "Saluted.fumble": story(
        "{knight} bows deeply to the wrong box, and the laughter is slow to die.",
        "{knight} attempts a flourish, and has to be untangled by a squire.",
    ),
    "Charged": story(
        "The marshal's cloth drops, and both horses leap forward.",
        "Spurs go in, and the turf flies.",
        "{first} and {second} lower their lances and charge.",
        "Down the lists they come, and the benches shake.",
        "A trumpet, a snort, and they are away.",
        "{second} settles behind the shield as {first} comes on.",
    ),
    "Missed.pass": story(
        "They thunder past each other, and neither point finds anything.",
        "Both miss, and a groan goes round the stands.",
        "Nothing is struck but the air.",
    ),
    "Missed.shields": story(
        "The points meet and glance away: a tie, and no blow.",
        "So evenly do they ride that neither has the better of it: no blow.",
    ),
    "Missed.swing": story(
        "They circle and swing, and neither connects.",
        "{first} cuts short, and {second} cuts wide.",
        "A great deal of footwork comes to nothing.",
    ),
    "Missed.bind": story(
        "The weapons meet and lock: a tie, and no strike.",
        "{first} and {second} match each other stroke for stroke: a tie.",
    ),
    "Missed.opening": story(
        "{first} has the opening, and wastes it.", "{second} ducks, and {first} hits nothing."
    ),
    "Struck.lance": story(
        "{striker} has the truer aim, and strikes {struck}.",
        "The lance of {striker} goes home.",
        "{striker} leans into it and catches {struck} squarely.",
        "With a crack heard in the town, {striker} hits {struck}.",
    ),
    "Struck.lance critical": Phrase(
        "highlight",
        "A critical! {striker} puts the whole weight of the horse behind the point.",
        "A critical! {striker} hits {struck} like a falling tower.",
    ),
    "Struck.weapon": story(
        "{striker} gets past the guard of {struck}.",
        "The {weapon} of {striker} rings on {struck}.",
        "{striker} feints low and strikes high.",
        "{struck} is a moment late, and {striker} is not.",
        "{striker} steps in and lands the {weapon}.",
    ),
    "Struck.weapon critical": Phrase(
        "highlight",
        "A critical! {striker} brings the {weapon} down with both hands.",
        "A critical! {struck} never sees the {weapon} coming.",
    ),
    "Wounded": wounded,
    "Rocked.kept seat": story(
        "The damage reaches SIZ {size}: {knight} reels, but keeps the saddle.",
        "The damage reaches SIZ {size}, and {knight} loses a stirrup, but finds it again.",
        "That much damage rocks a rider of SIZ {size}, but {knight} hangs on.",
    ),
    "Rocked.kept seat unconscious": story(
        "The damage reaches SIZ {size}, but the saddle holds {knight}, slumped over its bow."
    ),
    "Rocked.kept feet unconscious": story(
        "The damage reaches SIZ {size}: {knight} stands a moment longer, and only then sinks."
    ),
    "Rocked.unhorsed": story(
        "The damage reaches SIZ {size}: {knight} grabs for the reins, misses, and is down.",
        "That much damage rocks a rider of SIZ {size}, and the horse goes on without {knight}.",
    ),
    "Rocked.unhorsed outright": story(
        "No rider of SIZ {size} sits through {mark} damage or more: {knight} flies off.",
        "At {mark} damage or more, SIZ {size} gets no check: {knight} goes over the crupper.",
    ),
    "Rocked.kept feet": story(
        "The damage reaches SIZ {size}: {knight} staggers, and stays up.",
        "That much damage rocks a fighter of SIZ {size}, but {knight} gives only a step.",
        "The damage reaches SIZ {size}, and {knight} sways, but recovers.",
    ),
    "Rocked.floored": story(
        "The damage reaches SIZ {size}, and {knight} goes down in a clatter.",
        "That much damage rocks a fighter of SIZ {size}: {knight} trips, and is on the ground.",
    ),
    "Rocked.floored outright": story(
        "No fighter of SIZ {size} stands through {mark} damage or more: {knight} is laid flat.",
        "At {mark} damage or more, SIZ {size} gets no check: {knight} is knocked down.",
    ),
    "LanceBroke.odd": story(
        "The damage was odd, so {knight} is left holding a stump.",
        "Odd damage: the lance of {knight} is in splinters.",
        "On odd damage a lance breaks, and {knight} throws the butt to a squire.",
    ),
    "LanceBroke.fumble": story(
        "{knight} fumbles: the point digs into the turf, and the lance snaps.",
        "A fumble! {knight} breaks a lance on the barrier before it can strike.",
    ),
    "Dismounted": lambda event: [
        Line(
            "highlight",
            f"One of them has broken {plural(event.lances, 'lance')}. Both dismount, to fight"
            " with rebated weapons until one is knocked down.",
        )
    ],
    "BlowsPulled": story("{knight} means to pull every blow.", "{knight} will pull the blows."),
    "Disarmed.dropped": story(
        "{knight} fumbles, and the {weapon} spins away across the grass.",
        "A fumble! The {weapon} jumps from the hand of {knight}.",
    ),
    "Disarmed.broken": story("{knight} fumbles, and the {weapon} breaks."),
    "Disarmed.cut through": story("A tie goes ill against a sword: {knight}'s {weapon} breaks."),
    "Rearmed": story(
        "{knight} spends this round getting a weapon in hand, with no check and no shield.",
        "With no {weapon}, {knight} has no check and no shield this round.",
    ),
    "Spared": story(
        "{striker} steps back and lets {downed} rise.",
        "{striker} offers {downed} a hand up, and the gallery approves.",
    ),
    "Pressed": story(
        "{striker} gives {downed} no time to rise: +{bonus} to skill next round, and"
        " -{penalty} for {downed}.",
        "To some hissing, {striker} presses on: +{bonus} to skill next round, and"
        " -{penalty} for {downed}.",
    ),
    "MatchEnded.unhorsing": Phrase(
        "highlight",
        "{winner} has unhorsed {loser}, and wins the joust.",
        "{loser} is in the dust, and the joust goes to {winner}.",
        "{winner} rides back alone, the victor over {loser}.",
    ),
    "MatchEnded.blows": Phrase(
        "highlight", "That blow makes the count: {winner} wins the joust from {loser}."
    ),
    "MatchEnded.unconsciousness": Phrase(
        "highlight",
        "{loser} is carried off unconscious, and {winner} wins.",
        "{winner} wins, though {loser} will have to be told so later.",
    ),
    "MatchEnded.knockdown": Phrase(
        "highlight",
        "The first knockdown ends it: {winner} beats {loser}.",
        "{winner} stands and {loser} does not, which settles the matter.",
        "{loser} yields from the ground, and {winner} wins.",
    ),
    "MatchEnded.strikes": Phrase(
        "highlight",
        "The marshal's staff comes between them: {winner} beats {loser} on strikes.",
        "That strike makes the count, and {winner} wins the duel from {loser}.",
    ),
    "MatchEnded.forfeit": Phrase(
        "highlight", "{loser} lies unconscious, and forfeits to {winner}."
    ),
}
