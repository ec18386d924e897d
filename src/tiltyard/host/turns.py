"""Playing a turn or the draw, all at once or roll by roll."""

from collections.abc import Callable

from tiltyard.dice import DiceWanted
from tiltyard.errors import Refused, Remedy
from tiltyard.host.orders.sealed import SealedOrders
from tiltyard.record import acts
from tiltyard.record.dice import GivenDice
from tiltyard.record.log import Changeset
from tiltyard.text import listing


def next_turn(sealed: SealedOrders, force: bool) -> acts.Turn:
    sealed.turn.check_in_play()
    sealed.turn.check_is_by_post()
    act, name = sealed.next_turn(), sealed.state.name
    if act.absent and not force:
        void = (name(entrant) for entrant in act.absent if entrant in act.void)
        raise Refused(
            f"waiting on {listing(map(name, act.absent))}",
            *(f"{one}'s order can't be obeyed as things now stand" for one in void),
            remedy=Remedy.FORCE,
        )
    return act


def roll(
    changes: Changeset, make: Callable[[Changeset], acts.WithDice], dice: GivenDice
) -> DiceWanted | None:
    """Do the act, or as much of it as the dice allow. What the GM has been shown is on record."""
    act: acts.WithDice | None
    if begun := changes.state.rolling:
        rolling = changes.log.whole_act(begun.entry)
        assert isinstance(rolling, acts.Rolling)
        act = rolling.turn or rolling.draw
        if dice.entries and list(dice.entries[: len(begun.dice)]) != begun.dice:
            given = ",".join(begun.dice)
            raise Refused(f"the first rolls are on record, as {given}; the dice must begin so")
        dice = GivenDice(dice.entries or begun.dice, dice.ask)
    else:
        act = make(changes)
    assert act
    try:
        changes.do(act.model_copy(deep=True), dice)
    except DiceWanted as wanted:
        so_far = acts.Rolling(dice=list(dice.entries))
        so_far.turn = act if isinstance(act, acts.Turn) else None
        so_far.draw = act if isinstance(act, acts.Draw) else None
        changes.do(so_far)
        return wanted
    return None
