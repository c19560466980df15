"""Settling what each line's label means, from the whole file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from oddsmith.blackjack.chart_files.labels import ACE, INFINITY, Label, parse_label
from oddsmith.blackjack.chart_files.layout import Line
from oddsmith.core.errors import InputError, quoted

_SAY_ROWS = "Name the rows in order after the file's name, like FILE:rows=hard 5-20 soft 13-20 pair 2-A."


def settle(lines: list[Line], rows: str | None, ups: Sequence[str], notes: list[str]) -> list[tuple[Line, Label]]:
    """Each line with a label of a definite kind, where pairs are named by their card."""
    if rows is not None:
        labels = _listed(rows)
        if len(labels) != len(lines):
            raise InputError(f"rows names {len(labels)} rows, and the chart has {len(lines)}. Correct it.")
        return list(zip(lines, labels, strict=True))
    if nameless := [line for line in lines if line.label is None]:
        raise InputError(f"{nameless[0].where}: the row has no name, so its hand is ambiguous. {_SAY_ROWS}")
    labels = [line.label for line in lines if line.label]
    lettered = "soft" if any(label.kind == "s" and label.high > ACE for label in labels) else "pair"
    if any(label.kind == "s" for label in labels) and lettered == "pair":
        notes.append("Took s2 to s11 for splits, since no s row is above 11.")
    labels = [label._replace(kind=lettered) if label.kind == "s" else label for label in labels]
    _name_bare_totals(lines, labels, notes)
    _pairs_by_card(lines, labels, ups, notes)
    for at, (line, label) in enumerate(zip(lines, labels, strict=True)):
        asks = line.heading == "surrender" and set(line.cells.values()) <= {"Y", "N", "R", "Rh", "Rs", "Rp"}
        if asks and label.kind in ("hard", "pair"):
            labels[at] = label._replace(kind="surrender" + " pair" * (label.kind == "pair"))
    return list(zip(lines, labels, strict=True))


def _name_bare_totals(lines: list[Line], labels: list[Label], notes: list[str]) -> None:
    """By the heading above them, or else by which totals a block holds."""
    unsettled, under = [], dict[int, list[Label]]()
    for run in _runs(lines, labels):
        first, values = lines[run[0]], [labels[at] for at in run]
        if first.heading and not _overlap(values, under.setdefault(first.section, [])):
            under[first.section] += values
            beside_ace = first.heading == "soft" and all(label.high <= 10 for label in values)
            for at in run:
                shift = ACE * beside_ace
                kind = "hard" if first.heading == "surrender" else first.heading
                labels[at] = Label(kind, labels[at].low + shift, labels[at].high + shift)
        else:
            unsettled.append(run)
    unsettled.sort(key=lambda run: min(labels[at].low for at in run) >= 12)
    for run in unsettled:
        values = [labels[at] for at in run]
        low, high = min(label.low for label in values), max(label.high for label in values)
        hard = [
            label
            for label, line in zip(labels, lines, strict=True)
            if label.kind == "hard" and line.heading != "surrender"
        ]
        splits = any("P" in code or code in ("Y", "Rp") for at in run for code in lines[at].cells.values())
        by_twos = len(run) > 4 and all(label.low % 2 == 0 for label in values)
        if (high <= ACE and (splits or (low <= 2 and len(run) >= 9 and len(unsettled) > 1))) or by_twos:
            kind = "pair"
        elif not _overlap(values, hard):
            kind = "hard"
        elif low >= 12 and not any(label.kind == "soft" for label in labels) and any(h.low < 12 for h in hard):
            kind = "soft"
        elif all(
            any(
                labels[o] == labels[at]._replace(kind="hard") and lines[o].cells == lines[at].cells
                for o in range(len(lines))
            )
            for at in run
        ):
            kind = "hard"  # only a repeat
        else:
            raise InputError(
                f"{lines[run[0]].where}: it is ambiguous whether these totals are hard, soft or pairs. {_SAY_ROWS}"
            )
        notes.append(f"{lines[run[0]].where}: took the bare numbers {low:g} to {min(high, 21):g} for {kind} hands.")
        for at in run:
            labels[at], lines[at] = labels[at]._replace(kind=kind), replace(lines[at], heading="")


def _runs(lines: list[Line], labels: list[Label]) -> list[list[int]]:
    """Neighbouring bare numbers that rise or fall steadily."""
    runs: list[list[int]] = []
    step = 0.0
    for at, label in enumerate(labels):
        if label.kind:
            continue
        last = labels[at - 1]
        gap = label.low - last.high if label.low > last.high else min(label.high - last.low, 0)
        joined = runs and runs[-1][-1] == at - 1 and lines[at].block == lines[at - 1].block
        if joined and 0 < abs(gap) <= 2 and (len(runs[-1]) == 1 or (gap * step > 0 and abs(gap) <= max(abs(step), 1))):
            runs[-1].append(at)
            step = gap
        else:
            runs.append([at])
    return runs


def _overlap(some: Sequence[Label], others: Sequence[Label]) -> bool:
    return any(a.low <= b.high and b.low <= a.high for a in some for b in others)


def _pairs_by_card(lines: list[Line], labels: list[Label], ups: Sequence[str], notes: list[str]) -> None:
    cards = {float(up) for up in ups if up not in "TA"}
    unsure = [at for at, label in enumerate(labels) if label.kind == "pair" and not label.sure]
    by_total = any(ACE < labels[at].low < 22 and labels[at].low not in cards for at in unsure)
    if by_total:
        notes.append("Took the pairs' numbers for totals: 16 is a pair of eights, and 2 or 22 is aces.")
    for at in unsure:
        low, high = labels[at].low, labels[at].high
        if by_total and (low % 2 or low != high):
            raise InputError(f"{lines[at].where}: some pairs are named by total, and this one cannot be. {_SAY_ROWS}")
        if by_total:
            low = high = ACE if low == 2 else low / 2
        elif low == high and low in (1, 22) and low not in cards:
            low = high = ACE if low == 1 else 2
        labels[at] = Label("pair", low, high, True)


def _listed(text: str) -> list[Label]:
    """`hard 4-21 soft 21-13 pair 2-A`"""
    labels, kind = [], ""
    for word in re.findall(r"[a-z]{4,}|[^\s,;+]+", text.lower()):
        if word.rstrip("s") in ("hard", "soft", "pair"):
            kind = word.rstrip("s")
            continue
        ends = [parse_label(f"{kind} {end}") for end in word.split("-")]
        values = [end.low for end in ends if end and end.kind == kind and end.low == end.high < INFINITY]
        if not kind or len(values) != len(ends) or len(ends) > 2:
            raise InputError(f"Cannot read {quoted(word)} in rows. Write it like hard 5-20 soft 13-20 pair 2-A.")
        step = 1 if values[-1] >= values[0] else -1
        labels += [Label(kind, v := values[0] + step * n, v, True) for n in range(int(abs(values[-1] - values[0])) + 1)]
    return labels
