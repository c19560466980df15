"""From a finished simulation and a question, to the bets and what they win and risk."""

import math
from collections.abc import Sequence
from typing import TypeVar

from oddsmith.blackjack.count_results import AtCount, CountResult
from oddsmith.blackjack.count_specs import ROUNDS_PER_HOUR, RiskSpec
from oddsmith.blackjack.counting import risks
from oddsmith.blackjack.counting.bands import Yields, steps_of
from oddsmith.blackjack.counting.bins import BINS, count_of
from oddsmith.blackjack.counting.safe_sizing import highest_win, least_bankroll
from oddsmith.blackjack.counting.sizing import Sizer, highest_score, score_and_interval, sizer_for
from oddsmith.blackjack.counting.stakes import Stakes, check_bankroll
from oddsmith.blackjack.saved_counts import SavedCount, Simulated
from oddsmith.blackjack.terms import TERMS
from oddsmith.core.errors import InputError
from oddsmith.core.intervals import Z95

Answer = TypeVar("Answer", bound=CountResult)

ENOUGH_ROUNDS = 50_000  # at one count, for its advantage to within about 1%
COARSEST_SHARE = 0.01  # of the rounds: a count that has so many gets a bet of its own, however few they are
USUAL_BANKROLL = 400  # minimum bets
RISK_AT_KELLY = math.exp(-2)  # of a bet that is never resized; any more risk slows the bankroll's growth too
SURE_WIN = 0.15  # of the win: with a wider interval, a risk of 5% could be 8%
SECONDS_ALONE = 3600 / ROUNDS_PER_HOUR  # for a round
SECONDS_A_SEAT = 6  # more, for each other player

_NEVER_BETS = "The count never came high enough to bet. Lower --wong, or the ramp's first count."


def bankroll_of(risk: RiskSpec, stakes: Stakes) -> float:
    bankroll = USUAL_BANKROLL * stakes.low if risk.bankroll is None else risk.bankroll
    check_bankroll(bankroll, stakes.low)
    return bankroll


def answer(asked: SavedCount, kind: type[Answer]) -> Answer:
    simulated, bet_spec, risk = asked
    stakes = bet_spec.stakes()
    sizing = bet_spec.sizing
    bankroll = bankroll_of(risk, stakes)
    n = simulated.facts["n"]
    sums = simulated.every_round if bet_spec.leave is None else simulated.seated
    yields = sums.as_yields(n)

    bets = _choose_bets(asked, yields, stakes, bankroll)
    by_bin = zip(bets, simulated.spots, yields.shares, strict=True)
    average_bet = sum(bet * spots * share for bet, spots, share in by_bin)
    if not average_bet:
        raise InputError(_NEVER_BETS)
    mean, variance = yields.mean_and_variance(bets)
    sd = math.sqrt(variance)
    if sd <= 1e-7 * average_bet:
        raise InputError("Every round of this shoe ended alike, so it has no risk to measure. Check the shoe.")

    ci95 = math.nan if simulated.widening is None else simulated.widening * Z95 * sd / math.sqrt(n)
    score, score_ci95 = score_and_interval(mean, sd, ci95)
    wins = mean > 0
    n0 = variance / mean**2 if wins else None
    rounds_per_hour = risk.rounds_per_hour or usual_rounds_per_hour(simulated.facts["others"])
    goal = risk.goal or bankroll
    rounds_at = simulated.every_round.rounds
    result = kind(
        **simulated.facts,
        _terms=TERMS,
        _asked=asked,
        win_per_round=mean,
        sd_per_round=sd,
        ci95=ci95,
        win_per_hour=mean * rounds_per_hour,
        sd_per_hour=sd * math.sqrt(rounds_per_hour),
        average_bet=average_bet,
        advantage=mean / average_bet,
        n0=n0,
        n0_ci95=2 * n0 * ci95 / mean if n0 and ci95 < mean else None,
        score=score if wins else None,
        score_ci95=score_ci95 if wins else None,
        model_score=_model_score(asked, bets),
        certainty_equivalent=mean - variance / (2 * (sizing.kelly or 1) * bankroll),
        bankroll=bankroll,
        risk_of_ruin=risks.risk_of_ruin(mean, sd, bankroll),
        risk_of_ruin_range=_range_of_ruin(mean, sd, ci95, bankroll),
        trip_rounds=risk.trip,
        trip_risk=risks.trip_risk(mean, sd, bankroll, risk.trip),
        goal=goal,
        risk_before_goal=risks.risk_before_goal(mean, sd, bankroll, goal),
        risk=risk.risk,
        bankroll_for_risk=risks.bankroll_for(mean, sd, risk.risk),
        ramp=steps_of(bets, rounds_at),
        by_count=[_at_count(simulated, bets[at], at) for at in range(BINS) if rounds_at[at]],
        indices=list(simulated.indices),
        spots=steps_of(simulated.spots, rounds_at),
        rounds_per_hour=rounds_per_hour,
        kelly=sizing.kelly,
        max_risk=sizing.max_risk,
        spread=sizing.spread,
        wong=_first_count_played(bets) if bet_spec.wong == "best" else bet_spec.wong,
        leave=bet_spec.leave,
    )
    result.warning = _warning(result, asked, yields, stakes)
    return result


def usual_rounds_per_hour(others: int) -> float:
    return float(round(3600 / (SECONDS_ALONE + SECONDS_A_SEAT * others)))


def _choose_bets(asked: SavedCount, yields: Yields, stakes: Stakes, bankroll: float) -> list[float]:
    """[count bin]. Bets that follow a bankroll go by the very rounds that are reported, so that their risk holds."""
    ramp = asked.bets.ramp
    kelly, max_risk, _ = asked.bets.sizing
    if ramp is not None:
        return [bet if plays else 0.0 for bet, plays in zip(ramp, stakes.plays(), strict=True)]
    if not asked.bets.sizing.follows_bankroll:
        return highest_score(asked.simulated.expected, stakes, asked.simulated.high_counts_are_good)

    sizer = _sizer(asked.simulated, yields, stakes)
    if max_risk is None:
        return sizer.bets(sizer.kelly((kelly or 1) * bankroll))
    safe = highest_win(sizer, bankroll, max_risk)
    if safe is None:
        raise InputError(_why_too_risky(sizer, bankroll, max_risk))
    return sizer.bets(safe)


def _sizer(simulated: Simulated, yields: Yields, stakes: Stakes) -> Sizer:
    least_share = min(ENOUGH_ROUNDS / simulated.facts["n"], COARSEST_SHARE)
    sizer = sizer_for(yields, stakes, simulated.high_counts_are_good, least_share)
    if not sizer.bands:
        raise InputError(_NEVER_BETS)
    return sizer


def _why_too_risky(sizer: Sizer, bankroll: float, risk: float) -> str:
    stakes = sizer.stakes
    ramps = f"No ramp of {stakes.low:,.12g}-{stakes.high:,.12g}"
    if stakes.spread:
        ramps += f" with a spread of {stakes.spread:g}"
    sitting_out = "" if stakes.chooses_wong else ", or --wong best"
    needed = least_bankroll(sizer, risk)
    if needed is None:
        return f"{ramps} wins here, so no bankroll is safe. Try a wider spread or a better game{sitting_out}."
    return (
        f"{ramps} keeps the risk of ruin within {100 * risk:g}% with a bankroll of {bankroll:,.12g}. "
        f"That takes a bankroll of {math.ceil(needed):,}. Or try a lower minimum bet{sitting_out}."
    )


def _warning(result: CountResult, asked: SavedCount, yields: Yields, stakes: Stakes) -> str | None:
    bankroll = f"a bankroll of {result.bankroll:,.12g}"
    if result.kelly is not None and result.certainty_equivalent <= 0:
        # Some ramp is worth playing once σ² / μ falls to 2 F B, which is where the risk of ruin is this.
        needed = least_bankroll(_sizer(asked.simulated, yields, stakes), math.exp(-1 / result.kelly))
        if needed is not None:
            return (
                f"The minimum bet is too large for {bankroll} at this fraction of Kelly, so it is better not to "
                f"play. The game is worth playing from a bankroll of {math.ceil(needed):,}."
            )
    if result.win_per_round <= 0 or asked.bets.ramp is not None:
        return None
    if asked.bets.sizing.follows_bankroll:
        is_sure = result.ci95 < SURE_WIN * result.win_per_round
        return None if is_sure else "These bets fit so few rounds that their risk may be far higher. Use a larger -n."
    if result.risk_of_ruin > RISK_AT_KELLY:
        return (
            f"These bets are reckless for {bankroll}: the risk of ruin is {result.risk_of_ruin:.0%}. They have "
            "the highest SCORE, whatever the bankroll. Add --max-risk 5% or --kelly 0.5 to size them to yours."
        )
    return None


def _model_score(asked: SavedCount, bets: Sequence[float]) -> float | None:
    """The model knows one spot, and no counter who stays on as the count falls."""
    if asked.bets.leave is not None or max(asked.simulated.spots) > 1:
        return None
    mean, variance = asked.simulated.modelled.mean_and_variance(bets)
    return 1e6 * mean**2 / variance if mean > 0 and variance else None


def _range_of_ruin(mean: float, sd: float, ci95: float, bankroll: float) -> list[float] | None:
    if math.isnan(ci95):
        return None
    return [risks.risk_of_ruin(mean + ci95, sd, bankroll), risks.risk_of_ruin(mean - ci95, sd, bankroll)]


def _first_count_played(bets: Sequence[float]) -> int | None:
    """None if no round is sat out."""
    first = next(at for at, bet in enumerate(bets) if bet)
    return count_of(first) if first else None


def _at_count(simulated: Simulated, bet: float, at: int) -> AtCount:
    sums = simulated.every_round
    rounds = sums.rounds[at]
    row = AtCount(
        count=count_of(at),
        rounds=int(rounds),
        frequency=rounds / simulated.facts["n"],
        advantage=None,
        ci95=None,
        variance=None,
        bet=bet,
        rare=rounds < ENOUGH_ROUNDS,
    )
    if not row.rare:
        spots = simulated.spots[at]
        mean = sums.payoffs[at] / rounds
        variance = sums.squares[at] / rounds - mean**2
        row.advantage = mean / spots
        row.ci95 = Z95 * math.sqrt(variance / rounds) / spots
        row.variance = variance / spots
    return row
