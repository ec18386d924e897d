"""The use cases of one hosted tournament. Each is one transaction."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tiltyard.api.sheets import HouseSource, Validation
from tiltyard.engine import HouseRules
from tiltyard.engine.modifiers import WaitingModifier
from tiltyard.engine.storing import dump_sheet
from tiltyard.errors import Refused, Remedy
from tiltyard.host import entrants, turns
from tiltyard.host.base import Stamp
from tiltyard.host.corrections import inventions
from tiltyard.host.corrections.mend import Mender, turn_of_defeat
from tiltyard.host.corrections.modifiers import modifying
from tiltyard.host.corrections.sheets import correction, read_change
from tiltyard.host.ordering import OrderCases
from tiltyard.host.orders.open_turn import OpenTurn, Stale, Wish
from tiltyard.host.orders.sealed import SealedOrders
from tiltyard.record import acts, undoing
from tiltyard.record.acts import Change
from tiltyard.record.dice import GivenDice
from tiltyard.record.entry import Entry
from tiltyard.record.log import Changeset
from tiltyard.record.state import State
from tiltyard.text import plural


class Host(OrderCases):
    def _and_crown_the_last(self, work: Callable[[Changeset], object]) -> list[Entry]:
        def whole(changes: Changeset) -> None:
            work(changes)
            state, tournament = changes.state, changes.state.tournament
            if state.turn and not tournament.champion and len(tournament.remaining()) == 1:
                changes.do(self.orders_after(changes).next_turn())

        return self.change(whole)

    def orders_after(self, changes: Changeset) -> SealedOrders:
        return SealedOrders(self.repository, changes.head, OpenTurn(changes.state))

    # The field

    def enter(self, sheets: str | Validation, lenient: bool = False) -> Entry:
        """Admit sheets. After the draw, each takes a first-round bye."""
        return self._do(lambda state: entrants.entering(state, sheets, lenient))

    def add_stock(self, which: int | Sequence[str]) -> Entry:
        """Fill the field with stock opponents, so many or by name. Bots play them."""

        def act(state: State) -> acts.Enter:
            sheets = entrants.stock_sheets(state, which)
            return acts.Enter(sheets=[*map(dump_sheet, sheets)], stock=[x.name for x in sheets])

        return self._do(act)

    def set_house_rules(self, house: HouseRules) -> Entry:
        """Before the draw. Sheets are read again, and any that are now over a limit stay in."""
        return self._do(lambda state: entrants.under_new_rules(state, house))

    def configure(self, **changes: Any) -> Entry:
        """Change any of the `HostSettings`."""
        return self._do(lambda state: acts.Configure(settings=state.settings.changed(**changes)))

    def withdraw(self, name: str, reason: str = "") -> Entry:
        return self._and_crown_the_last(
            lambda changes: changes.do(
                acts.Withdraw(entrant=changes.state.find(name), reason=reason)
            )
        )[0]

    def substitute(
        self, name: str, sheet: str | Validation, reason: str = "", lenient: bool = False
    ) -> Entry:
        """Give a place that is in play to one sheet, or to the stock opponent of that name."""
        return self._do(
            lambda state: entrants.substituting(state, state.find(name), sheet, lenient, reason)
        )

    # The record

    def unseal(self, reason: str = "") -> Entry:
        """Let the GM see this turn's orders and the standing orders. The record shows it."""
        return self.do(acts.Unseal(reason=reason))

    def note(self, text: str) -> Entry:
        """Put the GM's own prose into the next post."""
        return self.do(inventions.prose(text))

    def record(self, text: str) -> Entry:
        """Put a line into the public record, for good."""
        return self.do(acts.Note(text=text))

    # Inventions

    def amend(self, changes: HouseSource, reason: str) -> Entry:
        """Change house rules from now on: by a file, or by such as {"bouts": 7}."""

        def act(state: State) -> acts.Act:
            house = state.tournament.house
            new = (
                changes
                if isinstance(changes, HouseRules)
                else house.changed(inventions.changes_in(changes))
            )
            amended = inventions.amendment(state, new, acts.needed(reason))
            if state.turn:
                return amended
            return entrants.under_new_rules(state, new).model_copy(
                update={"changes": amended.changes, "reason": amended.reason}
            )

        return self._do(act)

    def event(self, name: str, reason: str) -> Entry:
        """Start one of the game's events today."""

        def act(state: State) -> acts.Act:
            OpenTurn(state).check_in_play()
            return acts.StartEvent(event=acts.one_short_line(name), reason=acts.needed(reason))

        return self._do(act)

    def give(self, name: str, prize: str, reason: str) -> Entry:
        """Give a prize, such as "200 ducats", a ware, or a new item: "Lucky Spur: +1 Eye"."""
        return self.change(
            lambda changes: inventions.give(
                changes, changes.state.find(name), prize, acts.needed(reason)
            )
        )[-1]

    # Turns

    def draw(
        self,
        pairings: Sequence[str | None] | None = None,
        dice: str | Iterable[str] | None = None,
        ask: bool = False,
        seeded: bool = False,
    ) -> Entry:
        """Close the entries and open turn 1. In `pairings` neighbours meet, and None is a bye.

        If it is `seeded`, they rank the field instead, best first; without them exact odds do.
        """

        def act(changes: Changeset) -> acts.Draw:
            if seeded:
                return entrants.seeded_draw(changes.state, list(filter(None, pairings or ())))
            return acts.Draw(
                pairings=entrants.places(changes.state, pairings) if pairings else None
            )

        return self._roll(act, GivenDice.of(dice, ask), None)

    def advance(
        self,
        force: bool = False,
        stamp: Stamp = None,
        dice: str | Iterable[str] | None = None,
        ask: bool = False,
        since: float | None = None,
    ) -> Entry:
        """Resolve the turn that is open now. With `force`, the silent get their default orders.

        `dice` are the turn's first rolls, by hand; "-" leaves one to the host. With `ask`, the
        turn is recorded up to the first roll that has no entry, which raises `DiceWanted`.
        `since` is the Unix time at which the caller was told to: a turn played since refuses it.
        """
        seen = self.view().stamp
        if since and since < self.repository.advanced() <= time.time():
            raise Stale("another command has just played this turn; look before you advance again")
        if stamp is not None:
            self._sealed(self.version()).turn.check_stamp(stamp)
        return self._roll(
            lambda changes: turns.next_turn(self.orders_after(changes), force),
            GivenDice.of(dice, ask),
            seen,
        )

    def _roll(
        self, act: Callable[[Changeset], acts.WithDice], dice: GivenDice, stamp: Stamp
    ) -> Entry:
        wanted = None

        def work(changes: Changeset) -> None:
            nonlocal wanted
            wanted = turns.roll(changes, act, dice)

        entries = self.change(work, stamp)
        if wanted:
            raise wanted
        return entries[0]

    def undo(
        self, turns: int = 1, reopen: bool = False, reason: str = "", stamp: Stamp = None
    ) -> Entry:
        """Take back turns, and all that was done since. Their orders stay, unless reopened."""

        def act(state: State) -> acts.Undo:
            if not state.turns:
                raise Refused("no turn has been played", remedy=Remedy.UNDO_LAST)
            if not 1 <= turns <= len(state.turns):
                played = plural(len(state.turns), "turn")
                raise Refused(f"can't undo {turns:,} of {played}; give a number from 1 up to that")
            return acts.Undo(back_to=state.turns[-turns].first, reopen=reopen, reason=reason)

        return self._do(act, stamp)

    def undo_last(self, reason: str = "", stamp: Stamp = None) -> Entry:
        """Take back the last thing done, whole: a mend, a withdrawal, the draw or a turn."""
        return self._do(lambda now: acts.Undo(back_to=undoing.last_act(now), reason=reason), stamp)

    # Corrections. Each needs its reason, which the record shows.

    def correct(self, name: str, changes: Iterable[str | Change], reason: str) -> Entry:
        """Change a sheet as it stands, by such as "Eye=3", "ducats+=50" or "Lances=2x Teak"."""
        asked = [read_change(one) if isinstance(one, str) else one for one in changes]
        return self._do(lambda now: correction(now, now.find(name), asked, acts.needed(reason)))

    def heal(self, name: str, reason: str, amount: int | None = None) -> Entry:
        """Heal so many wounds, or all of them and any poison."""

        def act(state: State) -> acts.Heal:
            sheet = state.tournament.sheets[entrant := state.find(name)]
            if amount is not None and amount < 1:
                raise Refused("heal 1 or more wounds")
            if sheet.healed(amount) == sheet:
                raise Refused(f"{sheet.name} has no wounds or poison from earlier matches to heal")
            return acts.Heal(entrants=[entrant], wounds=amount, reason=acts.needed(reason))

        return self._do(act)

    def modify(
        self,
        name: str,
        roll: str,
        amount: int,
        reason: str,
        whole_match: bool = False,
        rounds: int | None = None,
    ) -> Entry:
        """Add to the next roll of one kind, or to all such in a match or for so many `rounds`.

        `name` is an entrant, a team or "everyone". Kingdom's rounds are its days.
        """
        if whole_match and rounds is not None:
            raise Refused("a modifier lasts for a match or for a length of time, not both")
        like = WaitingModifier("", amount, whole_match=whole_match, rounds=rounds)
        return self._do(lambda state: modifying(state, name, roll, like, acts.needed(reason)))

    def correct_order(self, name: str, text: Wish, reason: str, turn: int | None = None) -> Entry:
        """Play a turn again with a mistyped order mended, and the same dice."""
        return self._and_crown_the_last(
            lambda changes: Mender(changes, turn, reason).order(changes.state.find(name), text)
        )[1]

    def correct_roll(self, number: int, faces: str, reason: str, turn: int | None = None) -> Entry:
        """Play a turn again with one roll entered by hand."""
        return self._and_crown_the_last(lambda x: Mender(x, turn, reason).roll(number, faces))[1]

    def correct_result(self, winner: str, loser: str, reason: str) -> Entry:
        """Award a match of this turn, or play a turn again with its result overruled."""

        def work(changes: Changeset) -> None:
            state = changes.state
            won, lost = state.find(winner), state.find(loser)
            if any({*pair} == {won, lost} for pair in state.tournament.pairs):
                changes.do(acts.Award(winner=won, loser=lost, reason=acts.needed(reason)))
            else:
                Mender(changes, turn_of_defeat(state, won, lost), reason).result(won, lost)

        return next(one for one in self._and_crown_the_last(work) if one.kind != acts.Mend.kind)
