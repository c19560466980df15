"""The shapes that a chart's sheet may have, each turned into the usual one: a row for each hand, its label first."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest

from oddsmith.blackjack.chart_files import long_form
from oddsmith.blackjack.chart_files.labels import parse_label, up_card
from oddsmith.core.storage.sheets import Row, Sheet

_MARGIN = 4  # rows or columns that titles and notes may add to a table


def usual_shape(sheet: Sheet, ups: Sequence[str]) -> tuple[list[Row], str]:
    """The rows, and a few words on the shape that they had, if it was another."""
    rows = _hands_first(sheet.rows, ups)
    headers = max((_whole_headers(row.cells, ups) for row in rows), key=len, default=[])
    if len(headers) > 1:
        return _one_under_another(rows, headers), ", tables side by side"
    table = [row for row in rows if len(row.cells) > 2 and not row.comment]
    if headers or len(table) < len(ups):
        return rows, ""
    if _has_up_cards_down_the_side(table, ups):
        turned = zip_longest(*(row.cells for row in table), fillvalue="")
        return [Row(table[0].line, list(cells)) for cells in turned], ", with the up cards down the side"
    if grid := long_form.as_grid(table, ups, sheet.name):
        return grid, ", one row for each cell"
    return rows, ""


def up_card_runs(cells: Sequence[str], ups: Sequence[str]) -> list[range]:
    """Where distinct up cards stand side by side."""
    cards = [up_card(cell, ups) for cell in cells]
    gaps = [at for at, card in enumerate(cards) if not card]
    runs = []
    for before, after in pairwise([-1, *gaps, len(cards)]):
        run = range(before + 1, after)
        if len(run) >= min(2, len(ups)) and len({cards[at] for at in run}) == len(run):
            runs.append(run)
    return runs


def _whole_headers(cells: Sequence[str], ups: Sequence[str]) -> list[range]:
    return [run for run in up_card_runs(cells, ups) if len(run) >= len(ups)]


def _one_under_another(rows: list[Row], headers: list[range]) -> list[Row]:
    """Tables that stand side by side. Each but the last ends where its header does."""
    ends = [header.stop for header in headers[:-1]]
    stacked = []
    for start, stop in pairwise([0, *ends, None]):
        for row in rows:
            if any(row.cells[start:stop]):
                stacked.append(row._replace(cells=row.cells[start:stop]))
    return stacked


def _has_up_cards_down_the_side(table: list[Row], ups: Sequence[str]) -> bool:
    first_column = [row.cells[0] for row in table]
    is_short = len(table) <= len(ups) + _MARGIN
    is_wide = len(table[0].cells) > len(table) + _MARGIN
    return is_short and is_wide and bool(_whole_headers(first_column, ups))


def _hands_first(rows: list[Row], ups: Sequence[str]) -> list[Row]:
    """Where the hands stand among or after the up cards' columns, they are moved to the front."""
    for top, header in enumerate(rows):
        cards = [up_card(cell, ups) for cell in header.cells]
        plays = [at for at, card in enumerate(cards) if card]  # columns
        distinct = {cards[at] for at in plays}
        if len(distinct) < len(plays) or not set(ups) <= distinct:
            continue
        hands = [at for at, name in enumerate(header.cells) if long_form.names_hand(name)]  # columns
        if not hands:
            return rows
        labels = (parse_label(" ".join(row.cells[: plays[0]])) for row in rows[top + 1 :])
        hands_in_front = hands[-1] < plays[0] or any(label and label.kind for label in labels)
        plays_side_by_side = plays[-1] - plays[0] < len(plays)
        if hands_in_front and plays_side_by_side:
            return rows
        return rows[:top] + [_reordered(row, [*hands, *plays]) for row in rows[top:]]
    return rows


def _reordered(row: Row, order: list[int]) -> Row:
    if len(row.cells) == 1:
        return row
    return row._replace(cells=[row.cells[at] if at < len(row.cells) else "" for at in order])
