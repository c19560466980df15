import tomllib
from itertools import product

import numpy as np
import pytest

import oddsmith
from oddsmith.core.parsing import parse_spec
from oddsmith.workbench.loading import kit_for
from oddsmith.workbench.sampling.journals import Sampling
from oddsmith.workbench.scoring import grade_bot
from tests.bankrolls import check_no_neighbour_wins_more, outcomes_of, share_ruined
from tests.ramps import check_against_guesses, random_counting_game
from tests.support import ROOT, load_game, load_player, published_indices

pytestmark = pytest.mark.verify

GAME = "6D S17 DAS LS 5/6"


@pytest.mark.parametrize("dealt, band", [("6.5/8", 10.3), ("7/8", 18.5)])
def test_score_is_near_the_published_bands(dealt, band):
    result = oddsmith.count(f"H17 DAS {dealt}", indices=published_indices(), n="600M", seed=1)
    print(f"SCORE {result.score:.1f} ± {2 * result.score * result.ci95 / result.win_per_round:.1f}")
    assert result.score == pytest.approx(band, rel=0.2)


@pytest.mark.parametrize("dealt, most, band", [("4.5/6", 10, 0.0059), ("5/6", 15, 0.0115)])
def test_the_published_advantage_lies_between_a_gentle_ramp_and_the_best(dealt, most, band):
    """Its ramp is unknown. The gentle one bets the true count."""
    options = {"indices": published_indices(), "bets": (1, most), "n": "100M", "seed": 1}
    ramps = ({count: count for count in range(1, most + 1)}, None)
    gentle, best = (oddsmith.count(f"S17 DAS LS RSA {dealt}", ramp=ramp, **options) for ramp in ramps)
    print(f"advantage {gentle.advantage:.3%} to {best.advantage:.3%}, ± {best.ci95 / best.average_bet:.3%}")
    assert gentle.advantage - gentle.ci95 / gentle.average_bet < band < best.advantage


def test_an_evolved_level_one_system_matches_hi_lo(tmp_path):
    game, out = "6D S17 DAS LS 5/6", tmp_path / "system.json"
    oddsmith.evolve_count(game, out=out, n=1000, seed=1)
    ours = oddsmith.count(game, system=out, n="1e9", seed=2)
    theirs = oddsmith.count(game, indices=published_indices(), n="1e9", seed=2)
    interval = 2 * ours.score * ours.ci95 / ours.win_per_round
    print(f"SCORE {ours.score:.1f} ± {interval:.1f} with {ours.tags}, against {theirs.score:.1f}")
    assert len(ours.indices) <= 22 and ours.score >= theirs.score


@pytest.mark.parametrize("rules, left", [("hitstick 1D", 26), ("1D H17 DAS", 26), ("6D H17 DAS LS", 104)])
def test_what_the_tracker_gives_up_for_speed(rules, left):
    whole, rng, errors, regrets = load_game(rules), np.random.default_rng(1), [], []
    tracker = load_player("tracker", whole).make()
    for _ in range(30):
        gone = rng.permutation(np.repeat(whole.cards, [rank.copies for rank in whole.shoe.ranks]))[left:]
        game = load_game(rules, seen=gone.tolist())
        estimate = tracker.round_value(whole.off_the_top.engine, game.engine.full)
        graded = grade_bot(kit_for(game), load_player("tracker", game.off_the_top), Sampling(20_000))
        errors.append(estimate - graded.ev - graded.regret), regrets.append(graded.regret)
    error, regret = np.sqrt(np.mean(np.square(errors))), np.mean(regrets)
    print(f"error {error:.3%}, regret {regret:.4%} ± {2 * np.std(regrets) / 30**0.5:.4%}")
    assert error < 0.005 and regret < 0.001


@pytest.mark.parametrize("seed", range(7, 63))
def test_the_default_ramp_never_loses_to_a_guess(seed):
    options = random_counting_game(seed)
    ours, guessed = check_against_guesses(options, "40M", seed)
    print(f"{options}: SCORE {ours:.1f} against {guessed:.1f}")


@pytest.mark.parametrize("limits, bankroll, others", [((10, 2000), 10_000, 0), ((25, 1000), 40_000, 3)])
def test_sized_bets_are_ruined_no_more_often_than_was_asked(limits, bankroll, others):
    """The bankrolls draw from rounds that were played on other shoes than those that sized the bets."""
    sized = oddsmith.count(GAME, bets=limits, bankroll=bankroll, max_risk="5%", others=others, indices=22, seed=1)
    check_no_neighbour_wins_more(sized, 5, *limits)
    ramp = ",".join(f"{count}:{bet:g}" for count, bet in sized.ramp.items())
    seated = [*["basic"] * others, f"counter:indices=22,ramp={ramp}"]
    ruined = share_ruined(outcomes_of(GAME, seated, 200_000_000), bankroll / limits[0], 6000, seed=1)
    interval = 1.96 * (0.05 * 0.95 / 6000) ** 0.5
    print(f"ruined {ruined:.2%} ± {interval:.2%}, where the count said {sized.risk_of_ruin_range}")
    assert sized.risk_of_ruin_range[0] - 2 * interval < ruined < sized.risk_of_ruin_range[1] + interval


@pytest.mark.parametrize("name", ["systems", "counting"])
def test_the_model_is_within_five_percent_across_an_example_study(name):
    study = tomllib.loads((ROOT / "examples" / "studies" / f"{name}.toml").read_text())
    scores = {}
    for game, player in product(study["games"], [player for player in study["players"] if player != "tracker"]):
        for system in study.get("settings", {}).get("system", [None]):
            options = parse_spec(player).settings | ({"system": system} if system else {})
            result = oddsmith.count(game, **options, n="2B", seed=2)
            print(f"{game} {options}: {result.score:.1f} ± {result.score_ci95:.1f}, model {result.model_score:.1f}")
            assert result.model_score == pytest.approx(result.score, rel=0.05)
            scores[result.system, result.side_count] = result
    if name == "systems":
        plain, aces = scores["Hi-Opt II", None], scores["Hi-Opt II", "ace"]
        assert aces.score - aces.score_ci95 > plain.score + plain.score_ci95


@pytest.mark.parametrize("seed, side_count", [(1, None), (2, None), (1, "ace")])
def test_an_evolved_level_two_system_matches_zen(seed, side_count, tmp_path):
    evolved = oddsmith.evolve_count(GAME, out=tmp_path / "system.json", level=2, side_count=side_count, seed=seed)
    players = '["counter:system=zen,indices=22", "counter:system=system.json"]'
    (tmp_path / "pair.toml").write_text(
        f'games = ["{GAME}"]\nplayers = {players}\nmeasure = "count"\nn = "4B"\nseeds = [9]'
    )
    zen, ours = oddsmith.study(tmp_path / "pair.toml", out=tmp_path / "out").rows
    print(
        f"{evolved.tags}: {ours.value:.2f} against {zen.value:.2f}, {ours.difference:+.2f} ± {ours.difference_ci95:.2f}"
    )
    assert len(evolved.indices) <= 22 and ours.difference >= -ours.difference_ci95
    assert side_count is None or ours.difference > ours.difference_ci95
