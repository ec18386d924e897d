"""Any mix of orders, turns, undos, corrections and withdrawals."""

import random
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from host.hosted import NAMES, RULES, play, rolls, sheet, sheets, some_order, standing, words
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
from tiltyard.host import GM, Viewer, new_save, verify

picks = st.integers(0, 99)
CHANGES = {
    "kingdom": ["ducats=0", "ducats+=500", "Lances=none", "Lances=Teak", "Eye+=1"],
    "pendragon": ["Wounds=25", "Wounds=3", "Sword+=3", "CON=2"],
    "spearfall": ["AC+=1", "Teammate=none", "Teammate=Wat, Insight +1"],
}
in_play = precondition(lambda self: not self.host.view().champion)


class Hosting(RuleBasedStateMachine):
    save = None

    @initialize(
        rules=st.sampled_from(RULES),
        size=st.integers(2, 6),
        pace=st.sampled_from(["match", "choice"]),
        field=st.sampled_from(["knockout", "knockout", "round robin", "gauntlet"]),
        seed=picks,
    )
    def begin(self, rules, size, pace, field, seed):
        self.rules, self.folder = rules, Path(tempfile.mkdtemp())
        field = sheets(size, rules, field="knockout" if rules == "kingdom" else field)
        self.save = new_save(self.folder / "save.db", field, seed=seed, pace=pace)
        self.host = self.save.tournament()
        self.before = {}  # how things stood as each turn was about to be played
        self.accepted = set()  # this turn's orders, by seat
        self.seals = []

    def someone(self, pick):
        names = list(self.host.view().seats)
        return names[pick % len(names)]

    def attempt(self, act, *arguments):
        """It may be refused, but then nothing changes. A ruling may play the turn."""
        version, turn = self.host.version(), self.host.view().turn
        try:
            act(*arguments)
        except Refused:
            assert self.host.version() == version
        if self.host.view().turn != turn:
            self.before.pop(turn, None)
            self.accepted = set()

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
                self.accepted.add(view.seats[name])

    @in_play
    @rule(turns=st.integers(1, 3), redo=st.booleans())
    def advance(self, turns, redo):
        for _ in range(turns):
            view = self.host.view()
            if view.champion:
                return
            self.before[view.turn] = standing(self.host)
            entry = self.host.advance(force=True)
            assert entry.act.absent == view.waiting_on
            self.accepted = set()
        if redo:
            after = standing(self.host)
            self.host.undo()
            assert self.host.advance(force=True).events == entry.events
            assert standing(self.host) == after

    @precondition(lambda self: self.host.view().turn > 1)
    @rule(pick=picks, reopen=st.booleans())
    def undo(self, pick, reopen):
        self.host.undo(1 + pick % (self.host.view().turn - 1), reopen)
        view = self.host.view()
        assert standing(self.host) == self.before.get(view.turn, standing(self.host))
        assert not (reopen and view.ready)
        self.accepted = set()

    @in_play
    @rule(pick=picks, what=picks)
    def correct(self, pick, what):
        changes = [*CHANGES[self.rules], f"Name=Renamed {what}"]
        self.attempt(self.host.correct, self.someone(pick), [changes[what % len(changes)]], "why")

    @in_play
    @rule(pick=picks, what=picks)
    def withdraw_or_substitute(self, pick, what):
        if what % 2:
            self.attempt(self.host.withdraw, self.someone(pick))
        else:
            stand_in = sheet(NAMES[what // 2 % len(NAMES)], self.rules)
            self.attempt(self.host.substitute, self.someone(pick), stand_in)

    @rule(pick=picks, roll=st.booleans())
    def overrule(self, pick, roll):
        view = self.host.view()
        pairs = [one.sides for one in view.tournament.fixtures() if one.sides[1]]
        if roll and (thrown := rolls(view.turn_entry(view.turn - 1))):
            self.attempt(self.host.correct_roll, 1 + pick % len(thrown), "2", "why")
        else:
            pair = pairs[pick % len(pairs)]
            self.attempt(self.host.correct_result, *pair[:: 1 if pick % 2 else -1], "why")
        self.accepted = set()

    @invariant()
    def no_order_vanishes(self):
        view = self.host.view(GM)
        names = {seat: name for name, seat in view.seats.items()}
        for seat in self.accepted:
            name = names.get(seat) or f"{seat.partition(':')[2]} (replaced)"
            assert name in view.ready or name in view.problems

    @invariant()
    def the_record_only_grows(self):
        seals = [entry.seal for entry in self.host.view().entries()]
        assert seals[: len(self.seals)] == self.seals
        self.seals = seals

    def teardown(self):
        if self.save:
            with self.save:
                verify(self.host.view().export())
                self.host.configure(pace="match")
                while not self.host.view().champion:
                    self.host.advance(force=True)
                view = play(self.host)
                assert verify(view.export()).champion not in view.tournament.withdrawn
                assert view.champion in words(view.story())
                assert all(view.replay(at).steps for at in view.replays)
            shutil.rmtree(self.folder)


@pytest.mark.parametrize("examples", [15, pytest.param(150, marks=pytest.mark.long)])
def test_any_sequence_of_acts(examples):
    """Shrinking would take minutes, and a failure prints its few steps anyway."""
    run_state_machine_as_test(
        Hosting,
        settings=settings(max_examples=examples, stateful_step_count=14, phases=[Phase.generate]),
    )
