"""Against figures computed elsewhere."""

import numpy as np
import pytest

import oddsmith
from oddsmith.blackjack.exact.constants import EVERY_UP
from oddsmith.blackjack.exact.dealer import NATURALS, STANDING, WEIGHT
from oddsmith.blackjack.exact.graphs import Held
from oddsmith.blackjack.exact.solver import solver_for
from tests.support import DATA, load_game, reference

CHARTS = DATA / "reference" / "charts"


def close(value, tolerance=1e-9):
    return pytest.approx(float(value), abs=tolerance, rel=0)


@pytest.mark.parametrize("row", reference("round_ev"), ids=lambda row: row["rules"])
def test_round_values(row):
    assert oddsmith.solve(row["rules"], shoe=row["shoe"] or None).ev == close(row["ev"])


@pytest.mark.parametrize("preset, ev", [("hitstick", -0.02056488), ("textbook", -0.04311311)])
def test_presets(preset, ev):
    assert oddsmith.solve(preset).ev == close(ev, 5e-9)


def test_action_values():
    for row in reference("hand_ev"):
        advice = oddsmith.advise(row["rules"], cards=row["cards"], up=row["up"], shoe=row["shoe"] or None)
        assert advice.values == {a: close(row[a]) for a in ("stand", "hit", "double", "split") if row[a]}, row


@pytest.mark.parametrize("row", reference("chart_ev"), ids=lambda row: row["chart"])
def test_chart_values(row):
    assert oddsmith.grade(row["rules"], CHARTS / row["chart"]).ev == close(row["ev"])


@pytest.mark.parametrize(
    "name, improved",
    [
        ("1d_h17_nodas", {}),
        ("2d_h17_das", {("soft 17", "2"): "Dh"}),
        ("6d_h17_das_ls", {("hard 16", "T"): "Rs"}),
        ("6d_s17_das_ls", {("hard 16", "T"): "Rs"}),
        ("6d_s17_das_enhc", {}),
    ],
)
def test_best_charts(name, improved):
    published = oddsmith.chart("6D", CHARTS / f"{name}.csv").chart
    for (row, up), code in improved.items():
        published[row][up] = code
    assert oddsmith.solve(name.replace("nodas", "ndas")).chart == published


def test_dealer_probabilities():
    for row in reference("dealer_probabilities"):
        game = load_game(f"{row['decks']}D {'H17' if row['hit_soft_17'] == '1' else 'S17'}")
        weighted = solver_for(game).weighted
        results = np.arange(8, dtype="u4")  # eight empty hands, each paid on one result
        held = Held(np.zeros((8, 10), "u4"), results, np.arange(8), np.full(8, EVERY_UP))
        sums = weighted.dealer.against(held, np.eye(8), 0, np.ones(1))
        sums = sums[..., game.labels.index(row["up"])]
        odds = np.array([sums[WEIGHT, 0], sums[STANDING, 1], sums[NATURALS, 0], *sums[STANDING, 3:]])
        assert (odds[1:] / odds[0]).tolist() == [close(row[k]) for k in ("bust", "blackjack", *map(str, range(17, 22)))]


@pytest.mark.parametrize("row", reference("lab_decks"), ids=lambda row: row["deck"])
def test_lab_decks(row):
    for player in ("optimal", "timid", "threshold"):
        assert oddsmith.grade("lab", player, deck=row["deck"]).ev == close(row[player])


@pytest.mark.parametrize("row", reference("rounds"), ids=lambda row: f"{row['rules']} {row['cards']}")
def test_rounds(row):
    if row["net"] == "error":
        with pytest.raises(oddsmith.InputError, match="Cannot double"):
            oddsmith.replay(row["rules"], cards=row["cards"], actions=row["actions"])
    else:
        assert oddsmith.replay(row["rules"], cards=row["cards"], actions=row["actions"]).net == float(row["net"])


@pytest.mark.parametrize("decks", ["1", "6"])
def test_outcome_distribution(decks):
    n = 20_000_000
    shares = oddsmith.simulate(f"{decks}D S17 DAS SP2 CSM", "optimal", n=n, seed=1).players[0].outcomes
    expected = {
        float(r["outcome"]): float(r["probability"]) for r in reference("outcome_distribution") if r["decks"] == decks
    }
    assert shares == {net: close(p, 4 * (p * (1 - p) / n) ** 0.5) for net, p in expected.items()}
