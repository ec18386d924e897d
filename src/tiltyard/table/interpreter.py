"""What each typed or pasted line means during live play."""

import re
from collections.abc import Iterator

from tiltyard.dice import Roll, total
from tiltyard.engine import Block, Line, Table
from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.table import console
from tiltyard.table.entries import (
    FINISH,
    Choice,
    Interval,
    Modifier,
    OrderWanted,
    Typed,
)
from tiltyard.table.live import Live, LiveTournament
from tiltyard.table.pastes import PastedRolls
from tiltyard.text import listing, quote, tidy

_HELP = (
    ("2, li, Lion", "choose by number, by first letters or in full; Enter takes the default"),
    ("7, 20 9, tails", "dice thrown by hand: a face, a total, or every face"),
    ("r", "let the program roll this once"),
    ("+2 [NAME:] [why]", "a modifier on that side's next roll"),
    ("undo, u, Ctrl-Z", "take back the last entry"),
    ("odds, %", "the exact winning chance"),
    ("worth", "the winning chance after each option of this choice"),
    ("board", "how things stand"),
    ("finish", "let the program play the rest of this match"),
    ("quit, Ctrl-C", "leave"),
)
_GM_HELP = (("heal NAME, heal all", "between matches"), ("withdraw NAME", "between matches"))
_FREE = Line("note", "A free roll: the match does not want it now, so it does not count.")
_MODIFIER = re.compile(r"([+-]) ?([0-9]{1,9})\b(?![.:/-][0-9]) ?(.*)")


class Interpreter:
    def __init__(self, live: Live, commands: console.Console) -> None:
        self.live, self.console = live, commands
        self.pastes: PastedRolls = (live.rules.hooks.get("pasted_rolls") or PastedRolls)(live)
        self.takes_pastes = bool(self.pastes.help)
        self._shown = len(live.entries)

    def status(self) -> list[str]:
        """The score, and whatever is waiting to be used."""
        live = self.live
        scores = zip(live.contest.names, live.scores(), strict=True) if live.in_match else ()
        lines = [f"{name}: {score}" for name, score in scores]
        waiting = [f"{one.who} {one.amount:+} ({one.source})" for one in live.modifiers]
        waiting += self.pastes.waiting()
        more = f" and {len(waiting) - 3} more" if len(waiting) > 3 else ""
        return lines + [f"Waiting: {'; '.join(waiting[:3])}{more}"] * bool(waiting)

    def hear(self, text: str) -> Iterator[list[Block]]:
        """Act on a line, or on a paste of several, in which only rolls count. Yields replies."""
        lines = text.strip().splitlines()
        if len(lines) > 1 and not self.takes_pastes:
            raise Refused("give one answer at a time")
        if len(lines) > 1 or self.pastes.is_roll(text):
            yield from self._with_news(self.pastes.paste(lines, self.console.you))
        else:
            yield self._command(tidy(text))
            yield from self._catch_up()

    def _catch_up(self) -> Iterator[list[Block]]:
        yield self._news()
        yield from self._with_news(self.pastes.work(self.console.you))

    def _with_news(self, remarks: Iterator[Line | None]) -> Iterator[list[Block]]:
        return ([remark] if remark else self._news() for remark in remarks)

    def _news(self) -> list[Block]:
        since, self._shown = self._shown, len(self.live.entries)
        return self.live.blocks(since) if since < self._shown else []

    def _command(self, text: str) -> list[Block]:
        wanted = self.live.wanted
        word, _, rest = text.partition(" ")
        if isinstance(wanted, Choice) and text.casefold() in map(
            str.casefold, wanted.question.options
        ):
            return self._choose(wanted, text)
        match word.lower(), rest:
            case "undo" | "u", "":
                return self._undo()
            case "odds" | "%", "":
                return self._odds()
            case "worth" | "options", "":
                return self._worth()
            case "help" | "?", "":
                return self._help()
            case "board", "":
                return [*self.live.boards()]
            case "finish", "":
                return self._enter(FINISH)
            case "r" | "roll", "" if isinstance(wanted, Roll):
                return self._enter("")
            case "drop", "":
                line = self.pastes.drop()
                return [Line("note", f"Dropped: {line}" if line else "No line is waiting.")]
            case "as", name if name and not isinstance(wanted, OrderWanted):
                return self.console.become(name)
            case "+sheet" | "sheet", name:
                return self._sheet(name)
            case "+check", _:
                return self._check(self.console.read_check(rest))
            case "droll" | "+droll" | "+roll", _:
                return self._droll(rest)
            case "heal" | "withdraw", _ if not isinstance(wanted, Interval):
                raise Refused(f"{word.lower()} is for the stop between a tournament's matches")
        if found := _MODIFIER.fullmatch(text):
            return self._modify(int(found[1] + found[2]), found[3])
        return self._answer(text)

    def _answer(self, text: str) -> list[Block]:
        wanted = self.live.wanted
        if isinstance(wanted, Roll) and not text:
            return []  # a stray Enter, or a blank line in a log, must not roll for a player
        try:
            return self._choose(wanted, text) if isinstance(wanted, Choice) else self._enter(text)
        except Refused:
            words = re.findall(r"[^\W\d]+", text)
            if (
                self.takes_pastes
                and len(words) > 2
                and words[0].lower() not in ("heal", "withdraw")
            ):
                return [Line("dice", f"No roll in {quote(text)}")]
            raise

    def _enter(self, entry: Typed) -> list[Block]:
        self.live.enter(entry)
        self.pastes.overtaken()
        return []

    def _choose(self, wanted: Choice, text: str) -> list[Block]:
        what, options = wanted.question
        numbered = {str(number): one for number, one in enumerate(options, 1)}
        try:
            self.live.enter(numbered.get(text, text))
        except Refused:
            if wanted.secret or text.isdigit():  # the usual refusal shows what was typed
                raise Refused(
                    f"give a number from 1 to {len(options)}, or enough first letters"
                ) from None
            raise
        answer = "chosen" if wanted.secret else self.live.entries[-1]
        return [Line("dice", f"{wanted.who}, {what}: {answer}")]

    def _modify(self, amount: int, text: str) -> list[Block]:
        live = self.live
        sides = live.contest.names if live.in_match else ()
        name, colon, source = text.partition(":")
        names = [Names("side", sides).find(name, shortened=True)] if colon and sides else []
        if not colon:
            names, source = Names("side", sides).leading(text)
        whom = names or [getattr(live.wanted, "who", "")]
        if sides and (len(whom) > 1 or not whom[0]):
            raise Refused(
                f"say whose it is, {listing(sides, 'or')}, as in {amount:+} {sides[0]}: mud"
            )
        live.enter(Modifier(whom[0], amount, source))
        return [Line("note", f"{amount:+} on the next roll of {whom[0]}.")]

    def _undo(self) -> list[Block]:
        live = self.live
        last = live.entries[-1:]
        live.undo()
        self._shown = len(live.entries)
        if isinstance(last[0], Modifier):
            what = f"{last[0].amount:+} for {last[0].who}"
        elif isinstance(live.wanted, Choice):
            what = f"{live.wanted.who}, {live.wanted.question.what}"
        else:
            what = quote(last[0]) if last[0] else "the last step"
        note = Line("highlight", f"Undone: {what}, and all that followed.")
        return [note, *self.pastes.clear("play has gone back")]

    def _odds(self) -> list[Block]:
        if not self.live.in_match:
            raise Refused("no match is under way")
        from tiltyard.api.odds import percent

        odds, assumption = self.live.odds_and_assumption()
        first, second = odds.names
        leaves_out = ["this step's dice"] * self.live.midway + ["modifiers"] * bool(
            self.live.modifiers
        )
        note = f", not counting {listing(leaves_out, 'or')}" if leaves_out else ""
        chances = f"{first} {percent(odds.win)}, {second} {percent(1 - odds.win)}"
        return [Line("highlight", f"{chances} (exact{note}), {assumption}")]

    def _worth(self) -> list[Block]:
        from tiltyard.api.odds import percent

        wins, wanted = self.live.options(), self.live.wanted
        assert isinstance(wanted, Choice)
        rows = tuple((one, percent(wins[one])) for one in sorted(wins, key=lambda x: -wins[x]))
        note = ", not counting modifiers" * bool(self.live.modifiers)
        title = f"{wanted.who}'s chance after each option, if both play best (exact{note})"
        return [Table(title, (wanted.question.what, "Chance"), rows)]

    def _help(self) -> list[Block]:
        rows = [*_HELP, *(_GM_HELP if isinstance(self.live, LiveTournament) else ())]
        rows += (*self.pastes.help, *console.HELP) if self.takes_pastes else console.HELP[1:3]
        return [Table("At the table", ("Type", "For"), tuple(rows))]

    def _sheet(self, name: str) -> list[Block]:
        live, commands = self.live, self.console
        who = commands.whose(name or commands.you or getattr(live.wanted, "who", ""))
        if live.in_match and who in live.contest.names:
            return commands.show(
                live.contest.sheet_at(live.position, live.contest.names.index(who))
            )
        return commands.show(live.sheet(who) if who in live.names else commands.sheets[who])

    def _check(self, check: console.Check) -> list[Block]:
        """The check that the match wants counts in it. Any other is a free roll."""
        wanted = self.live.wanted
        if (
            isinstance(wanted, Roll)
            and wanted.style == "under"
            and self.pastes.same_skill(check.skill, wanted.what)
            and check.who in (None, wanted.who)
        ):
            # "Sword+5" for one who is pressing names the match's own +5, and adds no second.
            skill = wanted.modifiers[0][1] if check.value is None else check.value
            gap = skill + total(check.modifiers) - total(wanted.modifiers)
            if gap and (check.modifiers or check.value is not None):
                self.live.enter(Modifier(wanted.who, gap))
            return self._enter("")
        check = check._replace(who=check.who or self.console.you or getattr(wanted, "who", None))
        return [*self.console.check(check), _FREE]

    def _droll(self, text: str) -> list[Block]:
        wanted = self.live.wanted
        if isinstance(wanted, Roll) and wanted.pool.keep == "sum":
            number, sides, _ = wanted.pool
            if text.lower().replace(" ", "") in (str(wanted.pool), f"{number}d{sides}"):
                return self._enter("")
        return [*self.console.droll(text), _FREE]
