"""The table that the benchmarks print, in Markdown."""

from collections.abc import Iterable, Sequence
from statistics import median

COLUMNS = ["Work", "Ours", "Peer", "Ratio (range)", "Target"]


def race_row(
    work: str, unit: str, peer: str, ours: Sequence[float], theirs: Sequence[float], target: float
) -> list[str]:
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    rates = f"{_figure(median(ours))} {unit}", f"{peer}: {_figure(median(theirs))}"
    return [work, *rates, _spread(ratios), _verdict(f"{target:,.4g}", median(ratios) >= target)]


def time_row(work: str, times: Sequence[float], unit: str, limit: float, remark: str = "") -> list[str]:
    return [work, f"{_spread(times)} {unit}{remark}", "", "", _verdict(f"{limit:g} {unit}", median(times) <= limit)]


def show(columns: list[str], rows: Iterable[list[str]]) -> None:
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def _verdict(target: str, met: bool) -> str:
    return f"{target} {'met' if met else 'MISSED'}"


def _spread(values: Sequence[float]) -> str:
    return _figure(median(values)) + f" ({_figure(min(values))}–{_figure(max(values))})" * (len(values) > 1)


def _figure(value: float) -> str:
    return f"{value / 1e6:.3g} M" if value >= 1e6 else f"{float(f'{value:.3g}'):,g}"
