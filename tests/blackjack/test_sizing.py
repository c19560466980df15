"""Bets that follow a bankroll, against trying every ramp, and a count that is asked again."""

import json
import math
import random
import shutil
from itertools import combinations_with_replacement

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.counting.bands import Band
from oddsmith.blackjack.counting.safe_sizing import highest_win, least_bankroll
from oddsmith.blackjack.counting.sizing import Sizer
from oddsmith.blackjack.counting.stakes import Stakes
from tests.bankrolls import check_no_neighbour_wins_more, outcomes_of, share_ruined
from tests.support import DATA, cli

SAMPLE = DATA / "formats" / "count-1.json"  # 6D S17 DAS LS 5/6, 10-2000, a bankroll of 10,000, 200 million rounds


def random_table(seed):
    """A few bands, a few chips, and every ramp of those that never falls."""
    rng = random.Random(seed)
    bands, share, advantage = [], 0.7, rng.uniform(-0.012, 0.002)
    for at in range(rng.choice([3, 4, 5])):
        bands.append(Band([at], share, share * advantage, share * rng.uniform(1.2, 1.4)))
        share, advantage = share * rng.uniform(0.2, 0.7), max(advantage, 0) + rng.uniform(0.005, 0.02)
    chip = rng.choice([5, 25])
    low = rng.choice([chip, 2 * chip, 0.6 * chip])
    high = chip * rng.choice([4, 7, 10])
    stakes = Stakes(low, high, chip, None, rng.random() < 0.3, rng.choice([None, None, 2, 4]))
    allowed = sorted({low, *(bet for bet in range(chip, high + 1, chip) if bet > low)})
    ramps = []
    for ramp in combinations_with_replacement([0] * stakes.chooses_wong + allowed, len(bands)):
        if ramp[-1] and ramp[-1] <= (stakes.spread or 99) * min(filter(None, ramp)):
            ramps.append(ramp)
    means = np.array(ramps) @ [band.mean for band in bands]
    squares = np.array(ramps) ** 2 @ [band.square for band in bands]
    return Sizer(bands, stakes), means, squares, low * 10 ** rng.uniform(1.8, 3.5)


def test_the_kelly_ramp_is_the_best_of_all_ramps():
    for seed in range(300):
        sizer, means, squares, bankroll = random_table(seed)
        assert sizer.kelly(bankroll).worth(bankroll) == pytest.approx((means - squares / 2 / bankroll).max()), seed


def test_the_safe_ramp_is_the_best_of_all_ramps():
    solved = 0
    for seed in range(300):
        sizer, means, squares, bankroll = random_table(seed)
        needs = np.where(means > 0, -math.log(0.05) * (squares - means**2) / 2 / np.maximum(means, 1e-12), np.inf)
        assert (least_bankroll(sizer, 0.05) or np.inf) == pytest.approx(needs.min(), rel=1e-4), seed
        found = highest_win(sizer, bankroll, 0.05)
        assert (found is None) == (needs.min() > bankroll), seed
        if found:
            assert found.mean == pytest.approx(means[needs <= bankroll].max()), seed
            solved += 1
    assert 100 < solved < 290


def test_the_default_ramp_has_about_the_highest_score_of_all_ramps():
    for seed in range(100):
        sizer, means, squares, _ = random_table(seed)
        found = sizer.highest_score()
        if means.max() > 0 and not sizer.stakes.spread:
            assert found.mean**2 / found.square > 0.999 * (means * abs(means) / squares).max(), seed


@pytest.mark.parametrize("low, high, chip, bankroll", [(10, 2000, 5, 10_000), (25, 500, 25, 30_000), (5, 100, 5, 6000)])
def test_no_ramp_one_chip_away_wins_more_within_the_risk(low, high, chip, bankroll):
    result = oddsmith.ask(SAMPLE, bets=(low, high), chip=chip, bankroll=bankroll, max_risk="5%")
    assert 0.045 < result.risk_of_ruin <= 0.05 and all(bet % chip == 0 for bet in result.ramp.values())
    check_no_neighbour_wins_more(result, chip, low, high)


def test_played_bankrolls_are_ruined_no_more_often_than_was_asked():
    sized = oddsmith.count("1D H17 75%", bets="1-20", bankroll=250, max_risk=0.05, n="20M", seed=1)
    ramp = ",".join(f"{count}:{bet:g}" for count, bet in sized.ramp.items())
    outcomes = outcomes_of("1D H17 75%", [f"counter:ramp={ramp}"], 20_000_000)
    assert 0.025 < share_ruined(outcomes, 250, 2000, seed=1) < 0.05 + 0.01


def test_full_kelly_with_wide_limits_risks_ruin_about_one_time_in_seven():
    for fraction in (1, 0.5):
        result = oddsmith.ask(SAMPLE, bets="1-100000", bankroll="100k", kelly=fraction)
        assert result.risk_of_ruin == pytest.approx(math.exp(-2 / fraction), rel=0.02)
        assert result.certainty_equivalent == pytest.approx(result.win_per_round / 2, rel=0.02)


@pytest.mark.parametrize("sizing", [{"kelly": 0.5}, {"max_risk": 0.05}, {"max_risk": 0.1, "spread": 8, "wong": "best"}])
def test_a_larger_bankroll_never_wins_less(sizing):
    bankrolls = [*np.geomspace(7000, 3e6, 25).round(), 3.001e6]
    answers = [oddsmith.ask(SAMPLE, bankroll=bankroll, **sizing) for bankroll in bankrolls]
    wins = [answer.win_per_round for answer in answers]
    assert wins == sorted(wins) and answers[0].ramp != answers[10].ramp
    for answer in answers:
        bets = [bet for bet in answer.ramp.values() if bet]
        assert bets == sorted(bets) and bets[-1] <= sizing.get("spread", 200) * bets[0]


def test_a_small_bankroll_sits_out_more():
    small, large = (oddsmith.ask(SAMPLE, bankroll=bankroll, kelly=1, wong="best") for bankroll in (400, 10_000))
    assert small.wong > large.wong == 1 and small.ramp[small.wong - 1] == 0 < small.ramp[small.wong]


def test_a_risk_that_cannot_be_met_names_the_bankroll_that_would(tmp_path):
    with pytest.raises(InputError, match="That takes a bankroll of") as refusal:
        oddsmith.count("2D H17", bets="25-500", bankroll=500, max_risk=0.01, n="1M", seed=1, save=tmp_path / "kept")
    needed = float(str(refusal.value).split("a bankroll of ")[2].split(". ")[0].replace(",", ""))
    assert oddsmith.ask(tmp_path / "kept", bankroll=needed).risk_of_ruin <= 0.01
    with pytest.raises(InputError, match="That takes"):
        oddsmith.ask(tmp_path / "kept", bankroll=needed - 2)
    with pytest.raises(InputError, match="no bankroll is safe"):
        oddsmith.ask(SAMPLE, spread=1, max_risk=0.05)


def test_reckless_bets_are_called_so():
    assert "--max-risk" in oddsmith.ask(SAMPLE).warning and "--kelly" in oddsmith.ask(SAMPLE).warning
    assert oddsmith.ask(SAMPLE, bankroll="1M").warning is None
    assert "better not to play" in oddsmith.ask(SAMPLE, kelly=0.25, bankroll=2000).warning


QUESTIONS = [
    {"ramp": "1:10,2:50,4:150"},
    {"bets": "25-400", "wong": 1},
    {"bets": "10-500", "bankroll": "20k", "max_risk": "2%", "spread": 15},
]


@pytest.mark.parametrize("question", QUESTIONS)
def test_asking_again_agrees_with_simulating_that_ramp(question):
    asked = oddsmith.ask(SAMPLE, **question)
    ramp = ",".join(f"{count}:{bet:g}" for count, bet in asked.ramp.items())
    (played,) = oddsmith.simulate(asked.rules, f"counter:indices=22,ramp={ramp}", n="30M", seed=2).players
    unit = min(bet for bet in asked.ramp.values() if bet)
    assert abs(asked.win_per_round - unit * played.ev) < 1.5 * math.hypot(asked.ci95, unit * played.ci95)
    assert asked.sd_per_round == pytest.approx(unit * played.sd, rel=0.02)
    assert asked.ci95 * math.sqrt(asked.n / 30e6) == pytest.approx(unit * played.ci95, rel=0.03)


def test_a_saved_count_answers_as_it_did_and_remembers_its_question(tmp_path):
    options = {"bets": "10-500", "bankroll": "20k", "kelly": 0.5, "wong": 1, "leave": -1, "others": 2}
    counted = oddsmith.count("2D H17", **options, indices=5, n="1M", seed=1, save=tmp_path / "count")
    assert oddsmith.ask(tmp_path / "count").to_dict() == counted.to_dict() | {"saved": None}
    changed = oddsmith.ask(counted, max_risk=0.1, out=tmp_path / "card.html")
    assert (changed.kelly, changed.bankroll, changed.leave, changed.rounds_per_hour) == (None, 20_000, -1, 75)
    assert "Get up below -1" in (tmp_path / "card.html").read_text()
    every_round = oddsmith.ask(changed, wong="none", ramp="0:10")
    assert (every_round.max_risk, every_round.leave) == (None, None) and every_round.average_bet == pytest.approx(10)
    assert oddsmith.ask(every_round, kelly=1).ramp == oddsmith.ask(counted, wong="none", kelly=1).ramp


def test_the_command_line_answers_alike_with_no_slow_library():
    words = ["ask", SAMPLE, "--max-risk", "5%", "--wong", "-1", "--rounds-per-hour=80"]
    done = cli(*words, "--json", PYTHONPROFILEIMPORTTIME="1")
    assert json.loads(done.stdout) == oddsmith.ask(SAMPLE, max_risk=0.05, wong=-1, rounds_per_hour=80).to_dict()
    loaded = [line.split("|")[-1].strip() for line in done.stderr.splitlines()]
    assert "argparse" in loaded and not set(loaded) & {"numpy", "typer", "rich", "pydantic", "chardet"}
    after_start = loaded[loaded.index("site") :]  # other packages may import anything as Python starts
    assert not set(after_start) & {"difflib", "html", "shutil", "traceback"}
    assert "sit out" in cli(*words).stdout
    assert "--max-risk" in cli("ask", SAMPLE, "--max-risc", "5%").stderr
    assert cli("ask", SAMPLE, "--kelly", "0").returncode == 2


def test_a_count_stopped_before_bets_were_sized_resumes(tmp_path):
    shutil.copy(DATA / "formats" / "simulation-1-of-a-count.json", tmp_path / "run")
    result = oddsmith.count("2D H17", indices=5, n="4M", checkpoint=tmp_path / "run", resume=True)
    whole = oddsmith.count("2D H17", indices=5, n="4M", seed=1)
    assert result.n == sum(at.rounds for at in result.by_count) == 4_000_000
    assert result.win_per_round == pytest.approx(whole.win_per_round, abs=whole.ci95)


def test_asking_refuses_what_counting_does(tmp_path):
    options = {"game": "2D H17", "tags": "1 -1 -1 -1 -1 -1 0 0 0 1", "n": 1000, "seed": 1}
    counted = oddsmith.count(**options)
    one_file = {"out": tmp_path / "both.html", "save": tmp_path / "both.html"}
    for question, named in (({"wong": "best"}, "Negate the tags"), (one_file, "a file of its own")):
        with pytest.raises(InputError, match=named):
            oddsmith.count(**options, **question)
        with pytest.raises(InputError, match=named):
            oddsmith.ask(counted, **question)


def test_a_changed_file_is_refused(tmp_path):
    (tmp_path / "count").write_text(SAMPLE.read_text().replace('"n": 2', '"n": 1'))
    with pytest.raises(InputError, match="damaged"):
        oddsmith.ask(tmp_path / "count")
    with pytest.raises(InputError, match="not a count"):
        oddsmith.ask(DATA / "formats" / "count-system-1.json")


@pytest.mark.parametrize(
    "options, named",
    [
        ({"kelly": 1, "max_risk": 0.05}, "Keep one"),
        ({"kelly": 1, "ramp": "1:10,2:50"}, "Keep one"),
        ({"max_risk": 5}, "0.05 or 5%"),
        ({"max_risk": "nan"}, "0.05 or 5%"),
        ({"kelly": "half"}, "0.5 or 1/2"),
        ({"spread": 0.5}, "1 or more"),
        ({"wong": "high"}, "or best"),
        ({"wong": "best", "ramp": "1:10,2:50"}, "give it a count"),
        ({"chip": 1e-9}, "billion chips"),
        ({"bankroll": 0.5}, "below the minimum"),
    ],
)
def test_refusals(options, named):
    for ask in (lambda: oddsmith.ask(SAMPLE, **options), lambda: oddsmith.count("6D", **options)):
        with pytest.raises(InputError, match=named):
            ask()
