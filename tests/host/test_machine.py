"""Any mix of orders, turns, undos, corrections and withdrawals."""

import json
import random
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from host.hosted import NAMES, RULES, rolls, sheet, sheets, some_order, standing, words
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tiltyard import Refused
from tiltyard.dice import DiceWanted
from tiltyard.host import GM, Viewer, new_save, verify
from tiltyard.record import acts

picks = st.integers(0, 99)
CHANGES = {
    "kingdom": ["ducats=0", "ducats+=500", "Lances=none", "Lances=Teak", "Eye+=1", "Poisoned=yes"],
    "pendragon": ["Wounds=25", "Wounds=3", "Sword+=3", "CON=2"],
    "spearfall": ["AC+=1", "Teammate=none", "Teammate=Wat, Insight +1"],
}
ROLLS = {"kingdom": "to hit", "pendragon": "Lance", "spearfall": "attack"}
in_play = precondition(lambda self: not self.host.view().champion)
has_played = precondition(lambda self: self.host.view().turn > 1)


def everything(host):
    """The whole state, but for what says that an undo was made, and the orders on file."""
    view = host.view(GM)
    own, game = json.loads(host.log.state_after(view.version.number).dump())
    lasting = own.pop("persistent")
    stands = [
        one.number
        for one in view.entries(1, own.pop("head"))
        if one.act.can_undo and not one.undone
    ]
    orders = {name: host.view(Viewer(name)).orders for name in view.ids}
    return own, game, lasting["attempts"], stands, orders, view.waiting_on, [*view.problems]


def deeds(host):
    """The turns that stand, and the other acts that do."""
    done = [one for one in host.view().entries() if one.act.can_undo and not one.undone]
    turns = {one.turn: host.log.whole_act(one.number) for one in done if one.kind == "turn"}
    others = [one for one in done if one.kind not in ("turn", "rolling")]
    facts = {"part_of", "changes", "sheet"}
    return turns, {one.number: one.act.model_dump(exclude=facts) for one in others}


def faces(entry):
    """By roller, name and count."""
    thrown = {}
    for one in rolls(entry):
        thrown.setdefault((one.roll.who, one.roll.what, one.roll.pool), []).append(one.faces)
    return thrown


class Hosting(RuleBasedStateMachine):
    save = None

    @initialize(
        rules=st.sampled_from(RULES),
        size=st.integers(2, 8),
        pace=st.sampled_from(["match", "match", "choice"]),
        field=st.sampled_from(["knockout", "knockout", "round robin", "gauntlet"]),
        seed=picks,
    )
    def begin(self, rules, size, pace, field, seed):
        self.rules, self.folder = rules, Path(tempfile.mkdtemp())
        field = sheets(size, rules, field="knockout" if rules == "kingdom" else field)
        options = {"seed": seed, "pace": pace, "stock": seed % 2, "draw": False}
        self.save = new_save(self.folder / "save.db", field, **options)
        self.host = self.save.tournament()
        self.host.correct("Aldo", ["Name=Alda"], "misspelt")
        self.host.set_house_rules(field.house.changed({"pass_limit": 500}))
        self.host.draw()
        self.before = {}  # how things stood as each turn was about to be played
        self.accepted = set()  # this turn's orders, by id
        self.seals = []

    def someone(self, pick):
        names = list(self.host.view().ids)
        return names[pick % len(names)]

    def attempt(self, act, keep=True):
        """Refused or previewed, nothing changes. Done, one undo takes all of it back."""
        host = self.host
        version, before = host.version(), everything(host)
        try:
            preview = host.preview(act)
        except Refused:
            preview = None
        assert host.version() == version
        if not preview:
            return None
        turn, entry = host.view().turn, act(host)
        view = host.view()
        assert preview.discarded_turns == list(range(view.turn, turn))
        assert preview.ends <= bool(view.champion)
        assert words(view.news(entry)) and words(preview.blocks())
        if keep:
            self.before, self.accepted = {}, set()
            return entry
        host.undo_last()
        if view.turn == turn or (entry.act.part_of and entry.kind == "turn"):
            assert everything(host) == before
        else:  # it played the last turn, which is now one that was undone
            assert everything(host)[:2] == before[:2]
        return None

    @in_play
    @rule(pick=picks)
    def order(self, pick):
        view = self.host.view()
        if view.called:
            name = view.called[pick % len(view.called)]
            text = some_order(view, name, random.Random(pick))
            with suppress(Refused):
                receipt = self.host.order(name, text + "; buy Teak" * (pick > 80), view.stamp)
                assert self.host.view(Viewer(name)).orders[name].text == receipt.order
                self.accepted.add(view.ids[name])

    @in_play
    @rule(pick=picks)
    def settle_things(self, pick):
        with suppress(Refused):
            self.host.set_standing_orders(self.someone(pick), "none")
        self.host.configure(pace=("match", "choice")[pick % 4 == 0])
        self.host.unseal() if pick % 2 else self.host.note("A word.")

    @in_play
    @rule(turns=st.integers(1, 3), redo=st.booleans(), by_hand=st.booleans())
    def advance(self, turns, redo, by_hand):
        for _ in range(turns):
            view = self.host.view()
            if view.champion:
                return
            self.before[view.turn] = standing(self.host)
            if by_hand:
                with suppress(DiceWanted):
                    self.host.advance(force=True, dice=[], ask=True)
            if self.host.view().turn > view.turn:  # it took no roll
                self.accepted = set()
                return
            entry = self.host.advance(force=True)
            assert list(map(entry.name, entry.act.absent)) == view.waiting_on
            self.accepted = set()
        if redo:
            after = standing(self.host)
            self.host.undo()
            assert self.host.advance(force=True).events == entry.events
            assert standing(self.host) == after

    @has_played
    @rule(pick=picks, reopen=st.booleans())
    def undo(self, pick, reopen):
        self.host.undo(1 + pick % (self.host.view().turn - 1), reopen)
        view = self.host.view()
        assert standing(self.host) == self.before.get(view.turn, standing(self.host))
        assert not (reopen and view.ready)
        self.accepted = set()

    @rule(pick=picks, what=picks, keep=st.booleans())
    def correct(self, pick, what, keep):
        name, changes = self.someone(pick), [*CHANGES[self.rules], f"Name=Renamed {what}"]
        others = {x: one for x, one in self.host.view(GM).tournament.sheets.items() if x != name}
        acts = [lambda host, one=one: host.correct(name, [one], "why") for one in changes]
        acts.append(lambda host: host.heal(name, "why"))
        acts.append(lambda host: host.modify(name, ROLLS[self.rules], 2, "why", what % 2 == 0))
        self.attempt(acts[what % len(acts)], keep)
        assert others.items() <= self.host.view(GM).tournament.sheets.items()

    @rule(pick=picks, what=picks, keep=st.booleans())
    def withdraw_or_substitute(self, pick, what, keep):
        name, stand_in = self.someone(pick), sheet(NAMES[what // 2 % len(NAMES)], self.rules)
        played = self.played()
        if what % 2:
            self.attempt(lambda host: host.withdraw(name), keep)
        else:
            self.attempt(lambda host: host.substitute(name, stand_in), keep)
        assert self.played()[: len(played)] == played

    def played(self):
        fixtures = self.host.log.state_after(self.host.version().number).tournament.fixtures()
        return [one for one in fixtures if one.played]

    @rule(pick=picks, kind=st.sampled_from(["roll", "order", "result"]), keep=st.booleans())
    def mend(self, pick, kind, keep):
        """What it doesn't name is unchanged, or else the record says that it can't stand."""
        host, view = self.host, self.host.view()
        turn, name = 1 + pick % max(view.turn - 1, 1), self.someone(pick // 3)
        pairs = [one.sides for one in view.tournament.fixtures() if one.sides[1]]
        pair = pairs[pick % len(pairs)][:: 1 if pick % 2 else -1]
        act = {
            "roll": lambda host: host.correct_roll(1 + pick // 7, "2", "why", turn),
            "order": lambda host: host.correct_order(name, "as usual", "why", turn),
            "result": lambda host: host.correct_result(*pair, "why"),
        }[kind]
        (turns, others), stood = deeds(host), standing(host)
        entry = self.attempt(act, keep)
        if not entry or not isinstance(
            mend := host.log.entry(entry.act.part_of or 1).act, acts.Mend
        ):
            return
        new_turns, new_others = deeds(host)
        kept = [deed for number, deed in others.items() if number not in mend.dropped]
        assert list(new_others.values()) == kept
        for number in new_turns.keys() & turns.keys() - {*mend.lost}:
            old, new = turns[number], new_turns[number]
            assert (new.salts, new.deal, new.mended[: len(old.mended)]) == (
                old.salts,
                old.deal,
                old.mended,
            )
            named = {view.ids[name]} if (kind, number) == ("order", mend.turn) else set()
            players = new.orders.keys() - named - {view.ids[one] for one in view.stock}
            assert all(new.orders[one] == old.orders[one] for one in players)
        again, first = faces(entry), faces(view.turn_entry(mend.turn))
        named = [(entry.name(one), True) for one in mend.mended.entrants]
        if kind == "result":
            shared = again.keys() & first.keys()
            assert all(
                again[x] == first[x] for x in shared if (x[0], True) in named and "for " not in x[1]
            )
        if kind == "roll" and mend.mended.was == mend.mended.now and not mend.dropped:
            assert standing(host)[:3] == stood[:3]

    @invariant()
    def no_order_vanishes(self):
        view = self.host.view(GM)
        names = {entrant: name for name, entrant in view.ids.items()}
        for entrant in self.accepted:
            name = names.get(entrant) or f"{entrant} (replaced)"
            assert name in view.ready or name in view.problems

    @invariant()
    def the_record_only_grows(self):
        seals = [entry.seal for entry in self.host.view().entries()]
        assert seals[: len(self.seals)] == self.seals
        self.seals = seals

    @invariant()
    def what_is_in_memory_is_what_was_stored(self):
        view = self.host.view(GM)
        assert view._state.dump() == self.host.log.state_after(view.version.number).dump()

    def teardown(self):
        if self.save:
            with self.save:
                verify(self.host.view().export())
                self.host.configure(pace="match")
                while not self.host.view().champion:
                    self.host.advance(force=True)
                view = self.host.view()
                assert verify(view.export()).champion not in view.tournament.withdrawn
                assert view.champion in words(view.story())
                assert all(view.replay(at).steps for at in view.replays)
            shutil.rmtree(self.folder)


@pytest.mark.parametrize("examples", [8, pytest.param(300, marks=pytest.mark.long)])
def test_any_sequence_of_acts(examples):
    """Shrinking would take minutes, and a failure prints its few steps anyway."""
    run_state_machine_as_test(
        Hosting,
        settings=settings(max_examples=examples, stateful_step_count=20, phases=[Phase.generate]),
    )
