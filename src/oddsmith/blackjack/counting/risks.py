"""The risk of going broke.

A bankroll B is taken as Brownian motion, with a round's mean μ and standard deviation σ. In unending play,
when μ is positive,

    risk of ruin = exp(−2 μ B / σ²)
"""

import math


def risk_of_ruin(mean: float, sd: float, bankroll: float) -> float:
    """In unending play."""
    return math.exp(-2 * mean * bankroll / sd**2) if mean > 0 else 1.0


def bankroll_for(mean: float, sd: float, risk: float) -> float | None:
    """The bankroll with this risk of ruin. A losing game has none."""
    return -math.log(risk) * sd**2 / (2 * mean) if mean > 0 else None


def trip_risk(mean: float, sd: float, bankroll: float, rounds: float) -> float:
    """Of ruin within n rounds: the paths that end broke, and by reflection those that were broke and came back.

    risk = Φ((−B − μn) / σ√n) + exp(−2 μ B / σ²) · Φ((−B + μn) / σ√n)
    """
    trip_mean = mean * rounds
    trip_sd = sd * math.sqrt(rounds)
    end_broke = math.exp(_log_normal_tail((bankroll + trip_mean) / trip_sd))
    # The factor can overflow while the tail underflows, so they meet as logarithms.
    log_tail = _log_normal_tail((bankroll - trip_mean) / trip_sd)
    came_back = math.exp(log_tail - 2 * mean * bankroll / sd**2)
    return min(1.0, end_broke + came_back)


def _log_normal_tail(z: float) -> float:
    """log Φ(−z). Far out, the tail is the density over z."""
    if z < 30:
        return math.log(math.erfc(z / math.sqrt(2)) / 2)
    return -z * z / 2 - math.log(z * math.sqrt(2 * math.pi))


def risk_before_goal(mean: float, sd: float, bankroll: float, goal: float) -> float:
    """Of losing the bankroll before winning `goal` more: the gambler's ruin, written so that no power overflows."""
    rate = 2 * abs(mean) / sd**2
    if not rate:
        return goal / (bankroll + goal)
    if_losing = math.expm1(-rate * goal) / math.expm1(-rate * (bankroll + goal))
    if mean > 0:
        return if_losing * math.exp(-rate * bankroll)
    return if_losing
