"""Figures in words, as the terminal and the reports both show them."""

import math

from oddsmith.workbench.results.base import Terms

NOTHING = "–"


def percent(value: float | None, ci95: float | None = 0.0, signed: bool = False, digits: int = 4) -> str:
    """A `ci95` of 0 means that the figure is exact."""
    if value is None or math.isnan(value):
        return NOTHING
    text = _rounded(100 * value, signed, digits) + "%"
    if ci95 == 0:
        return text
    return text + interval(None if ci95 is None else 100 * ci95, digits)


def interval(ci95: float | None, digits: int) -> str:
    """It is never rounded to nothing, which would claim an exact figure."""
    if ci95 is None or math.isnan(ci95):
        return " (too few to tell)"
    return f" ± {max(ci95, 10.0**-digits):.{digits}f}"


def payoff(value: float, ci95: float) -> str:
    """A figure in a game's own units, which need not be bets."""
    return amount(value, ci95, Terms(), signed=True)


def amount(value: float | None, ci95: float | None, terms: Terms, signed: bool = False, digits: int = 4) -> str:
    """A judge's figure: a percentage of the bet or of the win, or else a plain number."""
    if terms.in_percent or value is None:
        return percent(value, ci95, signed, digits)
    text = _rounded(value, signed, digits)
    return text if ci95 == 0 else text + interval(ci95, digits)


def value_of_a_round(value: float, ci95: float, terms: Terms, conditions: str) -> str:
    unit = "of the bet a round" if terms.in_bets else "a round"
    text = f"{amount(value, ci95, terms, signed=True)} {unit}"
    if terms.in_shares:
        text = f"{percent(value, ci95)} of the wins"
    return f"{text}, {conditions}" if conditions else text


def _rounded(value: float, signed: bool, digits: int) -> str:
    value = round(value, digits) + 0.0  # adding 0 turns -0.0 into 0.0
    return f"{value:+.{digits}f}" if signed else f"{value:.{digits}f}"


def unit_name(unit: str | None, contest: bool) -> str:
    """A contest's rounds are called games."""
    return "games" if unit == "rounds" and contest else str(unit)


def short_count(n: float) -> str:
    for scale, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if n >= scale:
            return f"{n / scale:.4g}{letter}"
    return f"{n:.4g}"
