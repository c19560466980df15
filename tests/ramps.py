"""Holding the default ramp against plain ones, for the quick tests and the full-size ones."""

import random

import oddsmith

SYSTEMS = ["hi-lo", "ko", "hi-opt-i", "hi-opt-ii", "omega-ii", "zen", "wong-halves"]


def random_counting_game(seed):
    choose = random.Random(seed).choice
    rules = [f"{choose([1, 1, 2, 2, 3, 4, 6, 8])}D", choose(["S17", "H17"]), choose(["NS", "LS"])]
    dealt = choose([50, 60, 67, 75, 85, 90, 95, 98])
    return {"game": f"{' '.join(rules)} {dealt}%", "system": SYSTEMS[seed % 7], "indices": ["all", "none"][seed % 2]}


def plain_ramp(count, start, slope):
    return min(max(1 + slope * (count - start), 1), 12)


def check_against_guesses(options, n, seed):
    """Returns the SCORE, and the best of the plain ramps'."""
    ours = oddsmith.count(**options, n=n, seed=seed)
    for at in ours.by_count:
        assert at.rare or at.advantage + 1.5 * at.ci95 > 0 or at.bet == 1, at
    guesses = []
    for start, slope in ((0, 1), (1, 2), (1, 4), (2, 11)):
        ramp = {count: plain_ramp(count, start, slope) for count in range(13)}
        guesses.append(oddsmith.count(**options, ramp=ramp, n=n, seed=seed))
    for guess in guesses:
        gap = guess.win_per_round / guess.sd_per_round - ours.win_per_round / ours.sd_per_round
        assert guess.score is None or gap < ours.ci95 / ours.sd_per_round, (options, guess.ramp)
    return ours.score or 0, max(guess.score or 0 for guess in guesses)
