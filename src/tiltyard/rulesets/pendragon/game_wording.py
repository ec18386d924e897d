"""The herald's words for the games of skill."""

from functools import partial

from tiltyard.engine import Phrase, Wording

story = partial(Phrase, "story")

_ARCHERY = {
    "RoundWon.Bow": story(
        "{winner} puts an arrow nearer the mark, and takes the round.",
        "The marker's flag goes up for {winner}.",
        "{loser} can't match the arrow of {winner}.",
        "{winner} waits for the wind to drop, and is paid for it.",
    ),
    "RoundWon.Bow critical": story(
        "{winner} splits the peg in the very centre.", "Dead in the gold! The round is {winner}'s."
    ),
    "RoundWon.hit": story("{winner} hits, and {loser} does not.", "Only {winner} finds the butt."),
    "Missed.hits": story("Both arrows thump home.", "A hit for {first}, and a hit for {second}."),
    "Missed.Bow": story("Both arrows are lost in the grass.", "The target has nothing to fear."),
    "Missed.Bow tie": story(
        "The marker measures twice, and can't part the arrows.", "Two good shots, and a tie."
    ),
    "Fumbled.Bow": story(
        "{knight} draws, and the bow cracks.", "The string snaps, and {knight}'s bow is damaged."
    ),
    "MatchEnded.shooting": Phrase(
        "highlight", "{winner} outshoots {loser}.", "{loser} unstrings the bow: {winner} has won."
    ),
}

_BIRD_TROUBLE = story(
    "The bird of {knight} makes for a tall elm, and will not be called down.",
    "The bird of {knight} fouls its jesses and hangs there, screaming.",
)
_BETTER_CATCH = story(
    "{winner} has more to show the judges than {loser}.",
    "The bird of {winner} has the better of the hunt.",
)
_FALCONRY = {
    "RoundWon.Falconry": _BETTER_CATCH,
    "RoundWon.Falconry critical": story(
        "The bird of {winner} stoops out of the sun, and the whole meadow gasps."
    ),
    "Missed.Falconry": story(
        "Both birds come back with nothing, and are cast off again.",
        "The rabbits have the best of that flight. Again!",
    ),
    "Missed.Falconry tie": story("There is nothing between the two catches. They fly again."),
    "Fumbled.Falconry": _BIRD_TROUBLE,
    "Hawked.no prey": story(
        "{falconer} beats the rushes and starts nothing.", "{falconer} finds only empty cover."
    ),
    "Hawked.common prey": story("{falconer} flushes a {prey}: common prey."),
    "Hawked.fine prey": story("{falconer} puts up a {prey}: fine prey!"),
    "Hawked.balked": story("The bird of {falconer} looks at the {prey}, and stays on the fist."),
    "Hawked.taken": story(
        "The bird of {falconer} takes the {prey}.", "One stoop, and {falconer} has the {prey}."
    ),
    "Hawked.escaped": story(
        "The {prey} jinks, and is gone.", "The bird of {falconer} just misses the {prey}."
    ),
    "RoundWon.hunt": _BETTER_CATCH,
    "RoundWon.hunt critical": story("{loser} has nothing to set beside the heron of {winner}."),
    "Missed.hunt": story("Both bags are empty, so the hunt goes on."),
    "Missed.hunt tie": story("The catches are equal, so the hunt goes on."),
    "Fumbled.hunt": _BIRD_TROUBLE,
    "MatchEnded.the better catch": Phrase(
        "highlight", "{winner} outflies {loser}.", "The hunt goes to {winner}, over {loser}."
    ),
}


def _art(skill: str, good: str, great: str, terrible: str) -> Wording:
    return {
        f"RoundWon.{skill}": story(good, "The judges confer, and prefer {winner} to {loser}."),
        f"RoundWon.{skill} critical": story(great, "For {winner} the hall forgets to breathe."),
        f"Fumbled.{skill}": story(terrible),
        f"Missed.{skill}": story(
            "Both are poor, and the judges ask to hear something else.",
            "A judge is seen to yawn. Both must try again.",
        ),
        f"Missed.{skill} tie": story("The judges can't part {first} and {second}, and ask again."),
    }


GAME_WORDING: Wording = {
    **_ARCHERY,
    **_FALCONRY,
    **_art(
        "Singing",
        "{winner} sings the sweeter, and the benches hum along.",
        "{winner} sings, and hard old knights study the rafters.",
        "The voice of {knight} cracks on the high note, and a hound joins in.",
    ),
    **_art(
        "Play",
        "{winner} has the surer fingers, and feet tap under the tables.",
        "{winner} plays, and the servers stand still with the dishes.",
        "{knight} breaks a string, and then another.",
    ),
    **_art(
        "Orate",
        "{winner} speaks the better, and is heard to the end.",
        "{winner} speaks, and half the hall would march tonight.",
        "{knight} loses the thread, and insults the host while looking for it.",
    ),
    **_art(
        "Compose",
        "The lines of {winner} are passed from hand to hand.",
        "The clerks are copying the verses of {winner} before the ink is dry.",
        "{knight} upsets the inkhorn, which improves the poem.",
    ),
    "Missed.fumbles": story("As both have fumbled, they are allowed to begin again."),
    "MatchEnded.the judges' favour": Phrase(
        "highlight",
        "The judges give the garland to {winner}, over {loser}.",
        "{loser} bows to {winner}, who has won the hall.",
    ),
    "MatchEnded.fumble": Phrase(
        "highlight",
        "That fumble is the end of {loser}: {winner} wins.",
        "There is no coming back from that for {loser}, and {winner} wins.",
    ),
}
