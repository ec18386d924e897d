"""Words for the events that all rule sets share. A rule set's own wording comes first."""

from tiltyard.engine.story import Line, Phrase, Wording

WORDING: Wording = {
    "TournamentOpened": lambda event: [
        Line("title", event.title),
        Line("story", f"Hear ye! {len(event.entrants)} have come, and one will be champion."),
    ],
    "Admitted": Phrase("note", "By the GM's leave, {name} enters as written: {slip}."),
    "RoundBegan": Phrase("heading", "{round}"),
    "MatchBegan": Phrase("subheading", "{title}: {first} against {second}"),
    "PassBegan": Phrase("story", "{heading}."),
    "Scored": Phrase("note", "{names[0]}: {scores[0]}. {names[1]}: {scores[1]}."),
    "PassLimitReached": Phrase("story", "After {passes:,} tries the judge has seen enough."),
    "MatchEnded": Phrase("highlight", "{winner} beats {loser} ({how})."),
    "MatchEnded.coin": Phrase(
        "highlight",
        "Nothing parts them, so the judge's coin must: it falls for {winner}.",
        "The judge sends a coin spinning, and {loser} can only watch it land for {winner}.",
    ),
    "Forfeited": Phrase("highlight", "{loser} {reason}, and forfeits to {winner}."),
    "Withdrew": Phrase("story", "{name} withdraws from the tournament."),
    "Overruled": Phrase("highlight", "The GM overrules that: {winner} beats {loser}."),
    "Healed": Phrase("story", "{name} is healed."),
    "Posted": lambda event: [event.table],
    "Crowned": lambda event: [
        Line("heading", "The champion"),
        Phrase(
            "highlight",
            "Sound the trumpets! {champion} is champion of the tournament!",
            "Let it be cried in every market square: the champion is {champion}!",
        ),
    ],
}
