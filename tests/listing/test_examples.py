"""The two example games, against figures from elsewhere."""

import numpy as np
import pytest

import oddsmith
from oddsmith.methods.listing import lister
from oddsmith.methods.listing.scouting import has_more_states_than
from tests.support import ROOT, load_game, reference

PIG = f"{ROOT}/examples/pig.py:pig"
BOX = f"{ROOT}/examples/shut_the_box.py:box"
GAMES = {"Pig to 30": PIG, "Pig to 50": f"{PIG}:goal=50", "Pig to 100": f"{PIG}:goal=100", "Shut the Box": BOX}


@pytest.mark.parametrize("row", reference("small_games"), ids=lambda row: row["game"])
def test_the_optimum_is_the_references(row):
    solved = oddsmith.solve(GAMES[row["game"]])
    assert solved.rules == row["game"]
    assert solved.ev == pytest.approx(float(row["value"]), abs=1e-9)


def test_a_game_far_past_the_limit_is_refused_before_it_is_listed(monkeypatch):
    """Pig to 100 has about two million nodes, and the scouts go out at a quarter of that."""
    monkeypatch.setattr(lister, "SCOUT_FROM", 500_000)
    game = load_game(f"{PIG}:goal=100")
    listing = lister.list_round(game, lister.Limit())
    frontier = listing.states[400_000:500_000]
    assert has_more_states_than(listing.nodes // 2, game, frontier)
    assert not has_more_states_than(listing.nodes, game, frontier)

    monkeypatch.setattr(lister, "BYTES_A_NODE", 5)  # so that listing on would end in another refusal
    with pytest.raises(oddsmith.InputError, match="Pig to 2000 has none: it is too large, with over 40,000,000 states"):
        oddsmith.solve(f"{PIG}:goal=2000")


@pytest.mark.parametrize("goal", ["high", "20.5"])
def test_a_setting_must_suit_its_annotation(goal):
    with pytest.raises(oddsmith.InputError, match=f"goal of pig .* is '{goal}'. Give a whole number"):
        oddsmith.solve(f"{PIG}:goal={goal}")


class HoldAt(oddsmith.Player):
    fixed = True

    def __init__(self, points=20):
        self.points = points

    def act(self, observation, legal):
        _, _, at_stake = observation
        return "hold" if at_stake >= self.points else "roll"


def test_a_fixed_player_wins_its_exact_share_against_best_play():
    graded = oddsmith.grade(PIG, HoldAt(10))
    played = oddsmith.simulate(PIG, HoldAt(10), "optimal", n=2000, seed=1).players[0]
    assert graded.exact and played.win_rate == pytest.approx(graded.ev, abs=1.5 * played.ci95)
    assert graded.exploitability >= graded.regret > 0.05


def test_mistakes_are_named_by_what_the_player_sees():
    worst = oddsmith.grade(PIG, HoldAt(10)).mistakes[0]
    assert (worst.hand, worst.action, worst.best) == ("(0, 0, 10)", "hold", "roll")
    assert oddsmith.grade(BOX, "random").mistakes[0].hand.startswith("Seen(open=123456789, owed=")


def test_the_saved_best_player_has_no_regret(tmp_path):
    oddsmith.solve(f"{PIG}:goal=50", out=tmp_path / "best")
    graded = oddsmith.grade(f"{PIG}:goal=50", tmp_path / "best")
    assert graded.exact and graded.regret == pytest.approx(0, abs=1e-12)
    assert graded.exploitability == pytest.approx(0, abs=1e-12)
    with pytest.raises(oddsmith.InputError, match=r"another game \(Pig to 50\)"):
        oddsmith.grade(f"{PIG}:goal=60", tmp_path / "best")


def test_advice_on_a_position_that_can_be_worked_out_by_hand():
    """With 1 and 2 open and 3 owed, either tile shuts the box. With 1, 2 and 3, a 3 must then come: 2 ways in 36."""
    assert oddsmith.advise(BOX, position={"box": 0b011, "owed": 3}).values == {"1": 1, "2": 1}
    values = oddsmith.advise(BOX, position={"box": 0b111, "owed": 3}).values
    assert values == pytest.approx({"1": 2 / 36, "2": 2 / 36, "3": 2 / 36})


@pytest.mark.verify
@pytest.mark.parametrize("game", [PIG, BOX], ids=["pig", "box"])
def test_compare_ranks_every_method_by_exact_regret(game, tmp_path):
    own = f"{ROOT}/examples/expected_sarsa.py:ExpectedSarsa"
    rows = oddsmith.compare(game, own, seed=1, out=tmp_path / "report.html").rows
    regrets = [row.regret for row in rows]
    assert np.all(np.diff(regrets) >= -1e-12) and rows[0].player == "optimal"
    methods = {"q-learning", "sarsa", "monte-carlo", "value-iteration", "policy-iteration", "dqn", own}
    assert methods <= {row.player for row in rows if row.regret_ci95 == 0}
