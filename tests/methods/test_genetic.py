import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest

from oddsmith import InputError
from oddsmith.genetic import CROSSOVERS, SELECTIONS, evolve
from oddsmith.methods.genetic import mutation
from tests.support import DATA, ROOT


def ones(rows):
    return rows.sum(axis=1)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_universal_sampling_gives_the_floor_or_ceiling_of_the_expected_count(rng):
    for _ in range(100):
        scores = rng.random(17)
        counts = np.bincount(SELECTIONS["sus"](scores, 40, rng), minlength=17)
        assert np.abs(counts - 40 * scores / scores.sum()).max() < 1


@pytest.mark.parametrize(
    "name, scores, shares",
    [
        ("roulette", [1, 2, 5], [1, 2, 5]),
        ("roulette", [-3, -2, 1], [0, 1, 4]),
        ("ranked", [-9, 1e6, 0.5, 0.5], [1, 4, 2.5, 2.5]),
        ("tournament", [0.1, 0.2, 0.3], [1, 2**3 - 1, 3**3 - 2**3]),
    ],
)
def test_selection_odds(name, scores, shares, rng):
    counts = np.bincount(SELECTIONS[name](np.array(scores, float), 100_000, rng), minlength=len(scores))
    assert counts / 100_000 == pytest.approx(np.array(shares) / sum(shares), abs=0.006)


def test_where_each_crossover_takes_the_fathers_genes(rng):
    mothers, fathers = np.zeros((4000, 9), np.int16), np.ones((4000, 9), np.int16)
    at_each, point, ring = (CROSSOVERS[name](mothers, fathers, rng) for name in ("uniform", "one-point", "cyclic"))
    assert np.abs(np.corrcoef(at_each.T) - np.eye(9)).max() < 0.06 and at_each.mean() == pytest.approx(0.5, abs=0.01)
    assert (np.diff(point) >= 0).all() and set(point.sum(axis=1)) == set(range(1, 9))
    assert ((ring != np.roll(ring, 1, axis=1)).sum(axis=1) == 2).all() and (ring[:, 0] & ring[:, -1]).any()


def test_cycle_crossover_and_its_mutation_keep_permutations(rng):
    mothers, fathers = rng.permuted(np.tile(np.arange(12), (2, 500, 1)), axis=2)
    children = CROSSOVERS["cycle"](mothers, fathers, rng)
    assert ((children == mothers) | (children == fathers)).all() and (np.sort(children) == np.arange(12)).all()
    assert ((children != mothers).any(axis=1) & (children != fathers).any(axis=1)).sum() > 100
    before = children.copy()
    mutation.reverse(children, np.full(12, 0.2), np.full(12, 12), rng)
    assert (np.sort(children) == np.arange(12)).all() and (children != before).any()


def test_each_gene_mutates_at_its_own_rate(rng):
    children = np.zeros((40_000, 3), np.int16)
    mutation.reset(children, np.array([0, 0.1, 1]), np.array([2, 5, 3]), rng)
    assert (children > 0).mean(axis=0) == pytest.approx([0, 0.1, 1], abs=0.005) and children.max(axis=0)[1] == 4


@pytest.mark.parametrize("selection", SELECTIONS)
@pytest.mark.parametrize("crossover", ["uniform", "one-point", "cyclic"])
def test_it_solves_onemax_with_negative_scores(selection, crossover):
    result = evolve(
        lambda rows: ones(rows) / 3 - 10, [2] * 30, selection=selection, crossover=crossover, target=0, seed=1
    )
    assert (result.stopped, result.best.tolist()) == ("target", [1] * 30)
    assert [entry.best for entry in result.history] == sorted(entry.best for entry in result.history)


def test_labels_chromosomes_and_records(tmp_path):
    def likeness(row):
        return sum(a == b for a, b in zip(row, ["o", "d", "d", 2.5], strict=True))

    alleles = {"word": ["abcdo"] * 3, "number": [[1, 2.5]]}
    options = {"batched": False, "population": 30, "generations": 12, "seed": 1}
    result = evolve(likeness, alleles, save_generations=tmp_path, **options)
    assert result.chromosomes == {"word": ["o", "d", "d"], "number": [2.5]} and len(result.history) == 12
    assert evolve(likeness, alleles, threads=3, **options).history == result.history
    assert "4\to d d\t2.5" in (tmp_path / "generation-00012.txt").read_text()
    result.plot(tmp_path / "plot.svg")
    assert "Diversity" in (tmp_path / "plot.svg").read_text()


def test_a_tour_of_a_circle():
    towns = np.exp(2j * np.pi * np.arange(12) / 12)
    result = evolve(lambda rows: -abs(towns[rows] - towns[np.roll(rows, 1, 1)]).sum(axis=1), permutation=12, seed=1)
    assert result.best_fitness == pytest.approx(-12 * abs(towns[1] - 1))


def test_own_operators_first_population_newcomers_and_schedules():
    own = {"selection": lambda scores, count, rng: np.full(count, scores.argmax()), "crossover": lambda a, b, rng: a}
    stuck = {"initial": [[0, 0]] * 10, "population": 10, "generations": 4, "seed": 1, **own}
    assert evolve(ones, [9, 9], mutate=lambda rows, rng: rows + 1, **stuck).best.tolist() == [3, 3]
    assert evolve(ones, [9, 9], mutation=0, **stuck).best_fitness == 0
    assert evolve(ones, [9, 9], mutation=0, newcomers=2, **stuck).best_fitness > 0
    late = evolve(ones, [9, 9], mutation=lambda generation: [generation == 4, 0], **stuck)
    assert [entry.best > 0 for entry in late.history] == [False, False, False, True] and late.best[1] == 0


def test_stopping_rules():
    assert len(evolve(lambda rows: ones(rows) * 0, [2] * 9, stagnation=5).history) == 6
    assert evolve(ones, [2] * 9, callback=lambda entry: entry.generation == 3).history[-1].generation == 3
    assert evolve(ones, [2] * 9, seconds=1e-9).stopped == "seconds"


def test_noisy_fitness_gets_fresh_samples_and_an_honest_pick():
    seeds = []

    def noisy(rows, seed):
        seeds.append(seed)
        return ones(rows) + np.random.default_rng(seed).normal(0, 2, len(rows))

    result = evolve(noisy, [2] * 20, noisy=True, generations=40, seed=1)
    assert len(set(seeds)) == len(seeds) and result.best.sum() == 20
    assert abs(result.best_fitness - 20) < 2 and result.history[-1].best > 22


@pytest.mark.parametrize(
    "bad, named", [(lambda r: r / 0.0, "Warning"), (lambda r: r[1:], "shape"), (lambda r: r * np.nan, "NaN")]
)
def test_a_failing_fitness_names_the_generation_and_the_run_resumes(bad, named, tmp_path):
    calls = []

    def failing(rows):
        calls.append(1)
        return bad(ones(rows)) if len(calls) == 7 else ones(rows)

    options = {"generations": 12, "checkpoint": tmp_path / "run", "resume": True}
    with pytest.raises(InputError, match=f"generation 7.*{named}"):
        evolve(failing, [3] * 50, seed=1, **options)
    with pytest.raises(InputError, match="population 200, not 50"):
        evolve(failing, [3] * 50, population=50, **options)
    resumed, whole = evolve(failing, [3] * 50, **options), evolve(ones, [3] * 50, generations=12, seed=1)
    assert len(calls) == 13 and resumed.history == whole.history and (resumed.population == whole.population).all()


def test_the_first_format_of_checkpoints_still_resumes(tmp_path):
    shutil.copy(DATA / "formats/evolution-1.safetensors", tmp_path / "run")
    result = evolve(ones, [2] * 8, population=10, generations=5, checkpoint=tmp_path / "run", resume=True)
    assert len(result.history) == 5 and result.seed == 1


@pytest.mark.parametrize(
    "options",
    [
        {"population": 1},
        {"population": 10**9},
        {"clones": 200},
        {"mutation": 1.5},
        {"mutation": [0.1] * 3},
        {"selection": "rulette"},
        {"crossover": "cycle"},
        {"generations": 0},
        {"initial": [[5, 5]]},
        {"alleles": [2, 0]},
        {"alleles": 5},
        {"crossover": "sbx"},
        {"mutate": "swap"},
        {"mutate": "flip"},
        {"permutation": 2},
        {"bounds": [(0, 1)]},
    ],
)
def test_impossible_settings_are_refused_before_the_run(options):
    with pytest.raises(InputError):
        evolve(lambda rows: pytest.fail("it ran"), **{"alleles": [2, 2]} | options)


def test_it_imports_no_game():
    probe = "import sys, oddsmith.genetic; print([m for m in sys.modules if 'blackjack' in m or 'lasvegas' in m])"
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True).stdout == "[]\n"


def test_the_example_nears_the_optimum_of_dynamic_programming():
    found = runpy.run_path(ROOT / "examples/knapsack.py")
    best = np.zeros(found["CAPACITY"] + 1)
    for weight, value in zip(found["weights"], found["values"], strict=True):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + value)
    assert 0.99 * best[-1] <= found["result"].best_fitness <= best[-1]
