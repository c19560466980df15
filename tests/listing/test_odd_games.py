"""Games at the edge of what the judge takes, and those that it must refuse."""

from dataclasses import replace
from typing import NamedTuple

import pytest

import oddsmith
from oddsmith import CHANCE, NOBODY, InputError
from oddsmith.core.judge import TooLarge
from oddsmith.core.rng import uniform
from oddsmith.methods.listing import lister
from oddsmith.methods.listing.judge import ListingJudge
from tests.support import DATA, Duel, duel, load_game

HEADS, TAILS, WAIT = range(3)
TOSSING, CALLING, OVER = range(3)


class Coin(NamedTuple):
    """A coin is tossed in plain sight, and calling it right wins 1."""

    heads: float = 0.7

    def start(self, state):
        state["phase"], state["coin"], state["call"] = TOSSING, 0, 0

    def mover(self, state):
        return (CHANCE, 0, NOBODY)[state["phase"]]

    def legal(self, state):
        return 1 << HEADS | 1 << TAILS

    def apply(self, state, action):
        if action != WAIT:
            state["phase"], state["call"] = OVER, action

    def outcomes(self, state):
        return (HEADS, self.heads), (TAILS, 1 - self.heads)

    def resolve(self, state, side):
        state["phase"], state["coin"] = CALLING, side

    def payoff(self, state, seat):
        return float(state["call"] == state["coin"])

    def table_index(self, state):
        return int(state["coin"])


def coin(engine, **declared):
    state = [("phase", "i1"), ("coin", "i8"), ("call", "i1"), ("last", "i2")]
    usual = {"name": "Coin", "state": state, "actions": ("heads", "tails", "wait"), "table_size": 2}
    return oddsmith.Game(engine=engine, **usual | declared)


class HiddenByItsTable(Coin):
    def table_index(self, state):
        return 0


class HiddenByObserve(HiddenByItsTable):
    def observe(self, state):
        return "a covered coin"


class Redrawn(HiddenByItsTable):
    def redraw(self, state, rng):
        state["coin"] = HEADS if uniform(rng) < self.heads else TAILS


class OnlySampled(NamedTuple):
    heads: float = 0.7
    start, mover, legal, apply = Coin.start, Coin.mover, Coin.legal, Coin.apply
    resolve, payoff, table_index = Coin.resolve, Coin.payoff, Coin.table_index

    def sample(self, state, rng):
        return HEADS if uniform(rng) < self.heads else TAILS


REFUSED = {
    "it hides information, since table_index shows the same": lambda: coin(HiddenByItsTable()),
    "it hides information, since observe shows the same": lambda: coin(HiddenByObserve()),
    "it hides information, as its redraw shows": lambda: coin(Redrawn()),
    "it does not list its chance outcomes": lambda: coin(OnlySampled()),
    "it has 3 seats": lambda: coin(Coin(), seats=3),
    "its two seats are not a contest": lambda: coin(Coin(), seats=2),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_game_with_no_judge_is_refused_by_name_and_can_still_be_sampled(reason):
    game = replace(REFUSED[reason](), effort=100)  # for smaller samples
    for job in (oddsmith.solve, lambda game: oddsmith.grade(game, "random")):
        with pytest.raises(InputError, match=f"Coin has none: {reason}"):
            job(game)
    with pytest.raises(InputError, match=reason):
        oddsmith.simulate(game, *["optimal"] * game.seats, n=10)

    played = oddsmith.simulate(game, *["random"] * game.seats, n=400, seed=1).players[0]
    assert played.ev == pytest.approx(0.5, abs=1.5 * played.ci95)
    trained = oddsmith.train(game, "q-learning", n=500, seed=1)
    assert not hasattr(trained, "regret") and trained.ev > 0.6


def test_a_game_that_is_too_large_is_refused_and_can_still_be_sampled(monkeypatch):
    monkeypatch.setattr(lister.Limit, "for_game", lambda limit, game: 20)
    with pytest.raises(InputError, match="too large, with over 20 states to list in plain Python"):
        oddsmith.solve(duel())
    trained = oddsmith.train(replace(duel(), effort=100), "q-learning", n=2000, seed=1)
    assert not hasattr(trained, "regret") and trained.win_rate > 0.55


def test_the_limit_is_on_what_is_listed():
    game = load_game(duel())
    nodes = ListingJudge(game, lister.Limit()).listing.nodes
    assert ListingJudge(game, lister.Limit(interpreted=nodes)).listing.nodes == nodes
    with pytest.raises(TooLarge):
        ListingJudge(game, lister.Limit(interpreted=nodes - 1))


def test_shares_that_are_not_of_one_win_are_refused():
    class BothWin(Duel):
        def payoff(self, state, seat):
            return 1.0

    with pytest.raises(InputError, match="add up to 2, not 1"):
        oddsmith.solve(duel(BothWin()))


def test_a_coarse_table_hides_nothing_if_the_game_says_so(tmp_path):
    game = coin(HiddenByItsTable(), markov=False)
    assert oddsmith.solve(game, out=tmp_path / "best").ev == 1
    assert oddsmith.grade(game, tmp_path / "best").regret == 0
    assert oddsmith.train(game, "q-learning", n=500, seed=1).regret == pytest.approx(0.3)


def test_a_saved_policy_of_version_1_opens():
    best = DATA / "formats" / "policy-1.safetensors"
    game = coin(Coin(), table_size=0)
    assert oddsmith.simulate(game, best, n=50, seed=1).players[0].ev == 1
    other_fields = replace(game, state=[*game.state, ("more", "i8")])
    with pytest.raises(InputError, match="fields"):
        oddsmith.grade(other_fields, best)


class MayWait(Coin):
    """Waiting changes nothing, so it looks as good as the right call."""

    def legal(self, state):
        return 1 << HEADS | 1 << TAILS | 1 << WAIT


def test_best_play_never_waits_for_ever(tmp_path):
    game = coin(MayWait())
    assert oddsmith.solve(game, out=tmp_path / "best").ev == 1
    for player in ("optimal", tmp_path / "best"):
        assert oddsmith.simulate(game, player, n=50, seed=1).players[0].ev == 1
    assert oddsmith.grade(game, "random").ev == pytest.approx(0.5)


def test_a_round_that_never_ends_counts_as_the_worst():
    class WaitsOnTails(oddsmith.Player):
        fixed = True

        def act(self, observation, legal):
            return "heads" if observation["coin"] == HEADS else "wait"

    graded = oddsmith.grade(coin(MayWait()), WaitsOnTails)
    assert graded.ev == pytest.approx(0.7) and "never ends 30.00% of its rounds" in graded.notes[0]


def test_a_state_from_which_no_play_ends_is_named():
    class Trap(Coin):
        def legal(self, state):
            return 1 << WAIT if state["coin"] == TAILS else 1 << HEADS

    with pytest.raises(InputError, match=r"no play ends the round from the state .*coin=1"):
        oddsmith.solve(coin(Trap(0.999), max_decisions=5000))


def test_a_start_that_keeps_a_field_is_judged_by_its_first_round():
    class Remembers(Coin):
        def start(self, state):
            state["last"] = state["coin"]
            super().start(state)

    game = coin(Remembers(), table_size=0)
    assert oddsmith.solve(game).states == 2
    assert oddsmith.simulate(game, "optimal", n=100, seed=1).players[0].ev == 1


def test_a_player_that_is_not_as_fixed_as_it_says_is_found_out():
    class Alternates(oddsmith.Player):
        fixed = True
        calls = 0

        def act(self, observation, legal):
            self.calls += 1
            return legal[self.calls % 3 == 0]

    with pytest.raises(InputError, match="declares fixed = True, but chose"):
        oddsmith.grade(coin(Coin()), Alternates)


@pytest.mark.parametrize(
    "position, message",
    [
        ({"phase": CALLING, "side": 1}, "Unknown field of a position, 'side'"),
        ({"phase": TOSSING}, "chance is to move"),
        ({"phase": OVER}, "the round is over"),
        ({"phase": 257}, "phase has '257'. Give a number of the type int8"),
        ({"phase": 1.5}, "phase has '1.5'"),
        ({"phase": [1, 1]}, "Give a number"),
    ],
)
def test_a_wrong_position_is_named(position, message):
    with pytest.raises(InputError, match=message):
        oddsmith.advise(coin(Coin()), position=position)
