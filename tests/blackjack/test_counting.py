import json

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.counting import risks
from oddsmith.blackjack.counting.effects import effects_for
from oddsmith.blackjack.counting.simulator import CountSimulation
from oddsmith.blackjack.counting.systems import COUNTS, System, named_tags
from oddsmith.blackjack.players.plans import CounterSettings, make_plan
from oddsmith.blackjack.simulation.recording import apply_stakes, play_shoes
from oddsmith.core.executor import Chunk
from oddsmith.core.rng import stream
from oddsmith.core.stats import ShoeSums, Tally
from tests.support import DATA, ROOT, load_game, load_player, published_indices, reference


def plan(game, **settings):
    return make_plan(load_game(game), CounterSettings(**settings))


@pytest.mark.parametrize("row", reference("effects_of_removal")[1::2], ids=lambda row: row["rules"])
def test_effects_of_removal(row):
    game = load_game(row["rules"])
    assert effects_for(game).on_round == pytest.approx([float(row[card]) for card in game.labels], abs=1e-9)


@pytest.mark.parametrize("row", reference("count_systems"), ids=lambda row: row["system"])
def test_tags_and_correlations(row):
    made = plan("1D S17 DOA DAS SP4 3:2", system=row["system"], indices="none")
    assert list(made.system.tags) == [float(row[card]) for card in made.game.labels]
    found = made.model.correlations()
    assert found["betting"] == pytest.approx(float(row["bc_published"]), abs=0.02)
    assert found["playing"] == pytest.approx(float(row["pe_published"]), abs=0.02)
    assert found["insurance"] == pytest.approx(float(row["ic_computed"]), abs=1e-3)


def test_generated_indices_are_the_published_ones():
    ours = {(i.hand, i.up, i.action): i.index for i in plan("6D S17 DAS LS 5/6").indices if i.direction == ">="}
    published = plan("6D S17 DAS LS 5/6", indices=published_indices()).indices
    assert len(published) == 22
    assert sum(abs(ours.get((i.hand, i.up, i.action), 99) - i.index) <= 1 for i in published) >= 20


@pytest.mark.parametrize(
    "rounding, estimate, running, cards, count",
    [
        ("floor", "exact", -5, 104, -3),
        ("truncate", "exact", -5, 104, -2),
        ("truncate", "exact", -4, 104, -2),
        ("round", "exact", 7, 104, 4),
        ("floor", "half", 6, 86, 4),
        ("floor", "whole", 6, 86, 3),
    ],
)
def test_true_counts(rounding, estimate, running, cards, count):
    game = load_game("6D")
    count_rule = System(*named_tags("hilo", game), rounding, estimate).count_rule(game)
    assert COUNTS[count_rule.count_bin(float(running), cards)] == count


def test_an_unbalanced_count_runs_from_its_usual_start():
    count_rule = plan("6D S17 DAS LS 5/6", system="ko", indices="none").counter().count_rule
    assert count_rule.start == -20 and COUNTS[count_rule.count_bin(3.0, 200)] == 3


@pytest.mark.parametrize("rules", ["1D S17 DOA DAS SP4 3:2 95%", "6D S17 DAS LS 5/6"])
def test_the_fused_simulator_agrees_with_the_engine(rules):
    made = plan(rules)
    work, chunk = CountSimulation.of(made.game, made.counter(), 1), Chunk(0, 3_000_000)
    fused = work(chunk)
    won, cards_left, shoes = play_shoes(made.game, work.counter, 1, chunk)
    apply_stakes(made.game.engine, work.counter, cards_left, won, 0)
    plain = Tally.of(won.ravel())
    plain.shoes = ShoeSums.of(np.bincount(shoes, won.ravel()), np.bincount(shoes))
    seen = made.game.engine.full[: cards_left.shape[1]] - cards_left
    true_counts = np.floor(52 * (seen @ work.counter.count_rule.tags) / cards_left.sum(axis=1) + 1e-9).astype(int)
    rounds_at = np.bincount(true_counts.clip(-60, 60) + 60, minlength=len(COUNTS))
    gap = fused.money.moments.mean - plain.moments.mean
    assert abs(gap) < 1.5 * np.hypot(fused.money.ci95, plain.ci95)
    assert fused.money.moments.sd == pytest.approx(plain.moments.sd, rel=0.02)
    assert np.abs(fused.rounds - rounds_at).max() < 0.005 * chunk.size


def test_risks_agree_with_simulated_bankrolls():
    outcomes = oddsmith.simulate("1D 75%", "counter:bets=1-4", n=4_000_000, seed=1).players[0]
    rng, bankroll, rounds = np.random.default_rng(1), 60, 30_000
    pool = rng.choice(list(outcomes.outcomes), 1 << 22, p=list(outcomes.outcomes.values())).astype(np.float32)
    figures, ever, trip, first = (pool.mean(), pool.std(), bankroll), [], [], []
    for _ in range(2000):
        path = bankroll + pool[rng.integers(0, len(pool), rounds)].cumsum()
        broke, rich = (np.append(hit, True).argmax() for hit in (path <= 0, path >= 2 * bankroll))
        ever.append(broke < rounds)
        trip.append(broke < 1000)
        first.append(broke < rich)
    assert risks.risk_of_ruin(*figures) == pytest.approx(np.mean(ever), abs=0.035)
    assert risks.trip_risk(*figures, 1000) == pytest.approx(np.mean(trip), abs=0.035)
    assert risks.risk_before_goal(*figures, bankroll) == pytest.approx(np.mean(first), abs=0.035)
    assert risks.risk_of_ruin(*figures[:2], risks.bankroll_for(*figures[:2], 0.05)) == pytest.approx(0.05)


def test_count_answers_in_money_and_writes_a_report(tmp_path):
    game, out = "6D S17 DAS LS 5/6", tmp_path / "count.html"
    result = oddsmith.count(game, bets="10-150", bankroll=10_000, indices=10, n="8M", seed=1, out=out)
    assert result.win_per_round > result.ci95 and result.score == pytest.approx(1e6 / result.n0)
    bets = list(result.ramp.values())
    assert bets == sorted(bets) and (bets[0], bets[-1]) == (10, 150) and all(bet % 5 == 0 for bet in bets)
    assert result.by_count[0].rare and result.by_count[0].advantage is None and len(result.indices) == 10
    assert "Card to print" in out.read_text() and json.dumps(result.to_dict(), allow_nan=False)
    wonging = oddsmith.count(game, ramp="1:10,2:50,4:150", wong=1, spots=2, n="1M", seed=1)
    assert wonging.ramp == {0: 0, 1: 10, 2: 50, 3: 50, 4: 150} and wonging.advantage > result.advantage / 2


def test_spots_may_follow_the_count():
    result = oddsmith.count("6D S17 DAS LS 5/6", bets="10-150", ramp="1,1,2,4", spots="1,1,2", n="1M", seed=1)
    expected = sum(at.frequency * at.bet * (2 if at.count >= 2 else 1) for at in result.by_count)
    variances = {at.count: at.variance for at in result.by_count}
    assert result.average_bet == pytest.approx(expected) and variances[2] > 1.2 * variances[0]


def test_a_continuous_shuffler_is_a_losing_game():
    result = oddsmith.count("6D S17 DAS LS CSM", n="8M", seed=1)
    assert result.win_per_round < -result.ci95 and result.average_bet == 1
    assert (result.n0, result.score, result.risk_of_ruin) == (None, None, 1)
    tracker = oddsmith.simulate("hitstick 1D CSM", "tracker", n=100_000, seed=1).players[0]
    assert tracker.ev < oddsmith.solve("hitstick 1D").ev + tracker.ci95 and max(tracker.outcomes) == 1.5


@pytest.mark.parametrize("name", ["counter", "tracker"])
def test_the_hole_card_changes_no_decision(name):
    game = load_game("1D S17 DOA DAS SP4 3:2 80%").with_seats(2)
    policy, engine, rng, states = load_player(name, game).make(), game.engine, stream(1), game.new_states(2)
    for _ in range(1500):
        engine.start(states[0])
        engine.advance(states[0], rng)
        while engine.mover(states[0]) >= 0:
            states[1] = states[0]
            engine.redraw(states[1], rng)
            action = policy.choose(engine, states[0], rng)
            assert action == policy.choose(engine, states[1], rng)
            engine.apply(states[0], action)
            engine.advance(states[0], rng)


def test_the_tracker_counts_on_insurance_only_where_it_is_offered():
    game = load_game("1D")
    tracker = load_player("tracker", game).make()
    rich_in_tens = load_game("1D", seen="2 2 2 3 3 3 4 4 4 5 5 5 6 6 6").engine.full
    assert tracker.round_value(game.engine, rich_in_tens) > tracker.round_value(game.off_the_top.engine, rich_in_tens)


def test_the_tracker_wins_and_hi_lo_beats_flat_betting():
    runs = {"tracker": 300_000, "counter": 4_000_000, "basic": 4_000_000}
    tracker, counter, flat = (oddsmith.simulate("hitstick 1D 75%", p, n=n, seed=1).players[0] for p, n in runs.items())
    assert tracker.ev - tracker.ci95 > counter.ev + counter.ci95
    assert counter.ev - counter.ci95 > max(flat.ev + flat.ci95, 0)


@pytest.mark.parametrize("rules, deck", [("6D H17 ES OBO", None), ("lab", "odd"), ("4D ENHC", "high")])
def test_the_tracker_plays_any_game_nearly_perfectly(rules, deck):
    from oddsmith.workbench.loading import kit_for
    from oddsmith.workbench.sampling.journals import Sampling
    from oddsmith.workbench.scoring import grade_bot

    game = load_game(rules, deck)
    assert grade_bot(kit_for(game), load_player("tracker", game.off_the_top), Sampling(20_000)).regret < 0.003


def test_an_evolved_system_keeps_its_limits_and_loads(tmp_path):
    game, out = "6D S17 DAS LS 5/6", tmp_path / "system.json"
    limits = {"indices": 8, "index_values": "0,3,6", "one_switch": True}
    evolved = oddsmith.evolve_count(game, out=out, **limits, generations=25, n="1M", seed=1, report=tmp_path / "r.html")
    assert set(evolved.tags.values()) <= {-1, 0, 1} and sum(evolved.tags.values()) + 3 * evolved.tags["T"] == 0
    assert 0 < len(evolved.indices) <= 8 and {index.index for index in evolved.indices} <= {0, 3, 6}
    assert len({(i.hand, i.index) for i in evolved.indices}) == len({i.hand for i in evolved.indices})
    loaded = oddsmith.count(game, system=out, n="1M", seed=1)
    assert loaded.tags == evolved.tags and len(loaded.indices) == len(evolved.indices)
    assert loaded.correlations["betting"] > 0.85


def test_a_system_of_format_1_loads():
    made = plan("6D S17 DAS LS 5/6", system=str(DATA / "formats" / "count-system-1.json"))
    assert made.system.tags[-2] == -1 and made.indices[0].hand == "insurance"


def test_the_example_counter_varies_its_bet():
    player = f"{ROOT / 'examples' / 'my_counter.py'}:AceFive"
    assert max(oddsmith.simulate("1D 65%", player, bets="1-8", n=2000, seed=1).players[0].outcomes) >= 8


@pytest.mark.parametrize(
    "options, named",
    [
        ({"tags": "-1 1 1"}, "3 tags"),
        ({"bets": "150-10"}, "upside down"),
        ({"bets": "10-150", "bankroll": 5}, "bankroll '5' is below the minimum bet"),
        ({"system": "hi-low"}, "Did you mean Hi-Lo"),
        ({"bets": "10-20", "ramp": "1:10,2:50"}, "outside the limits"),
    ],
)
def test_refusals(options, named):
    with pytest.raises(InputError, match=named):
        oddsmith.count("6D S17 DAS LS 5/6", **options)
