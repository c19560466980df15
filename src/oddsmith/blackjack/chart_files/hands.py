"""Settling what each line's label means, from the whole file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from oddsmith.blackjack.chart_files.labels import ACE, INFINITY, Label, parse_label
from oddsmith.blackjack.chart_files.layout import Line
from oddsmith.core.errors import InputError, quoted

_SAY_ROWS = "Name the rows in order after the file's name, like FILE:rows=hard 5-20 soft 13-20 pair 2-A."
_SURRENDER_ANSWERS = {"Y", "N", "R", "Rh", "Rs", "Rp"}

Run = list[int]  # the places of neighbouring lines whose labels are bare numbers that rise or fall steadily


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
    _settle_letter_s(labels, notes)
    _name_bare_totals(lines, labels, notes)
    _pairs_by_card(lines, labels, ups, notes)
    _mark_surrender_rows(lines, labels)
    return list(zip(lines, labels, strict=True))


def _settle_letter_s(labels: list[Label], notes: list[str]) -> None:
    """It stands for soft or for split."""
    lettered = [at for at, label in enumerate(labels) if label.kind == "s"]
    kind = "soft" if any(labels[at].high > ACE for at in lettered) else "pair"
    if lettered and kind == "pair":
        notes.append("Took s2 to s11 for splits, since no s row is above 11.")
    for at in lettered:
        labels[at] = labels[at]._replace(kind=kind)


def _mark_surrender_rows(lines: list[Line], labels: list[Label]) -> None:
    """Those that say only whether to surrender."""
    for at, line in enumerate(lines):
        if line.heading != "surrender" or not set(line.cells.values()) <= _SURRENDER_ANSWERS:
            continue
        if labels[at].kind == "hard":
            labels[at] = labels[at]._replace(kind="surrender")
        elif labels[at].kind == "pair":
            labels[at] = labels[at]._replace(kind="surrender pair")


def _name_bare_totals(lines: list[Line], labels: list[Label], notes: list[str]) -> None:
    """By the heading above them, or else by which totals a run holds."""
    unsettled = _name_by_headings(lines, labels)
    unsettled.sort(key=lambda run: _span(labels, run)[0] >= 12)  # those that cannot be soft go first
    for run in unsettled:
        kind = _kind_by_totals(lines, labels, run, only_run=len(unsettled) == 1)
        low, high = _span(labels, run)
        notes.append(f"{lines[run[0]].where}: took the bare numbers {low:g} to {min(high, 21):g} for {kind} hands.")
        for at in run:
            labels[at] = labels[at]._replace(kind=kind)
            lines[at] = replace(lines[at], heading="")


def _name_by_headings(lines: list[Line], labels: list[Label]) -> list[Run]:
    """Returns the runs that are left: those under no heading, or with totals that their heading has had already."""
    unsettled = []
    by_section: dict[int, list[Label]] = {}
    for run in _runs(lines, labels):
        heading = lines[run[0]].heading
        totals = [labels[at] for at in run]
        earlier = by_section.setdefault(lines[run[0]].section, [])
        if not heading or _overlap(totals, earlier):
            unsettled.append(run)
            continue
        earlier.extend(totals)
        kind = "hard" if heading == "surrender" else heading
        names_card_beside_ace = heading == "soft" and all(label.high <= 10 for label in totals)
        shift = ACE if names_card_beside_ace else 0.0
        for at in run:
            labels[at] = Label(kind, labels[at].low + shift, labels[at].high + shift)
    return unsettled


def _kind_by_totals(lines: list[Line], labels: list[Label], run: Run, only_run: bool) -> str:
    totals = [labels[at] for at in run]
    low, high = _span(labels, run)

    splits = any(_ever_splits(lines[at]) for at in run)
    lists_every_card = low <= 2 and len(run) >= 9 and not only_run
    by_twos = len(run) > 4 and all(label.low % 2 == 0 for label in totals)
    if by_twos or (high <= ACE and (splits or lists_every_card)):
        return "pair"

    hard = [label for at, label in enumerate(labels) if label.kind == "hard" and lines[at].heading != "surrender"]
    if not _overlap(totals, hard):
        return "hard"
    has_soft = any(label.kind == "soft" for label in labels)
    if low >= 12 and not has_soft and any(label.low < 12 for label in hard):
        return "soft"
    if all(_repeats_a_hard_row(lines, labels, at) for at in run):
        return "hard"
    raise InputError(
        f"{lines[run[0]].where}: it is ambiguous whether these totals are hard, soft or pairs. {_SAY_ROWS}"
    )


def _ever_splits(line: Line) -> bool:
    return any("P" in code or code in ("Y", "Rp") for code in line.cells.values())


def _repeats_a_hard_row(lines: list[Line], labels: list[Label], at: int) -> bool:
    as_hard = labels[at]._replace(kind="hard")
    return any(label == as_hard and line.cells == lines[at].cells for line, label in zip(lines, labels, strict=True))


def _span(labels: list[Label], run: Run) -> tuple[float, float]:
    return min(labels[at].low for at in run), max(labels[at].high for at in run)


def _runs(lines: list[Line], labels: list[Label]) -> list[Run]:
    runs: list[Run] = []
    last_step = 0.0
    for at, label in enumerate(labels):
        if label.kind:
            continue
        if runs and runs[-1][-1] == at - 1 and lines[at].block == lines[at - 1].block:
            step = _step(labels[at - 1], label)
            keeps_pace = step * last_step > 0 and abs(step) <= max(abs(last_step), 1)
            if 0 < abs(step) <= 2 and (len(runs[-1]) == 1 or keeps_pace):
                runs[-1].append(at)
                last_step = step
                continue
        runs.append([at])
    return runs


def _step(before: Label, after: Label) -> float:
    """How far the totals rise or fall, or 0 if they overlap."""
    if after.low > before.high:
        return after.low - before.high
    return min(after.high - before.low, 0)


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
        elif low == high and low in (1, 22) and low not in cards:  # an ace, or two twos
            low = high = ACE if low == 1 else 2
        labels[at] = Label("pair", low, high, sure=True)


def _listed(text: str) -> list[Label]:
    """`hard 4-21 soft 21-13 pair 2-A`"""
    labels = []
    kind = ""
    for word in re.findall(r"[a-z]{4,}|[^\s,;+]+", text.lower()):
        if word.rstrip("s") in ("hard", "soft", "pair"):
            kind = word.rstrip("s")
            continue
        ends = [parse_label(f"{kind} {end}") for end in word.split("-")]
        values = [end.low for end in ends if end and end.kind == kind and end.low == end.high < INFINITY]
        if not kind or len(values) != len(ends) or len(ends) > 2:
            raise InputError(f"Cannot read {quoted(word)} in rows. Write it like hard 5-20 soft 13-20 pair 2-A.")
        first, last = values[0], values[-1]
        step = 1 if last >= first else -1
        for steps in range(int(abs(last - first)) + 1):
            labels.append(Label.of(kind, first + step * steps, sure=True))
    return labels
