"""Index plays: departures from the chart at some counts.

A cell is a ladder of questions: surrender? split? double? and then stand or hit. An index answers
one of them: yes when the count compares as it says, and no otherwise.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsmith.blackjack.chart_files.labels import ACE, parse_label
from oddsmith.blackjack.charts import CODES, KINDS, Chart, chart_rows, pair_totals, row_order
from oddsmith.blackjack.counting.index_forms import records_in
from oddsmith.blackjack.counting.systems import COUNTS, HIGHEST
from oddsmith.blackjack.decks import USUAL_LABELS
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import ACTIONS, DECLINE, DOUBLE, HIT, INSURE, SPLIT, STAND, SURRENDER
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.protocol import Array
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.sheets import read_sheets

LADDER = (INSURE, SURRENDER, SPLIT, DOUBLE, STAND)
FIELDS = ("hand", "up", "action", "index", "direction")


@dataclass(frozen=True)
class Index:
    hand: str  # a chart row, or "insurance"
    up: str
    action: str
    index: int
    direction: str  # ">=" or "<"
    gain: float | None = None  # a round, in minimum bets, as the model estimates it

    def holds(self) -> Array:
        """[count bin]"""
        return (self.index <= COUNTS) == (self.direction == ">=")


def chart_says(chart: Chart, row: str, up: str, action: int) -> bool:
    return action in CODES[chart.get(row, {}).get(up, "H")]


def actions_by_count(game: Blackjack, chart: Chart, indices: Iterable[Index]) -> Array:
    """[count bin, table index]. A pair that is not split follows its total's indices."""
    rules = {(index.hand, index.up, ACTIONS.index(index.action)): index.holds() for index in indices}
    totals, columns = pair_totals(game), []
    for row, legal in game.tables.situations:
        for up in game.labels:
            chosen = np.full(len(COUNTS), next(a for a in (DECLINE, HIT, STAND) if legal >> a & 1))
            total = totals.get(row, row)
            split = rules.get((row, up, SPLIT), chart_says(chart, row, up, SPLIT))
            for action in reversed(LADDER):
                if legal >> action & 1:
                    own = chart_says(chart, row, up, action)
                    if SPLIT in CODES[chart.get(row, {}).get(up, "H")] and action in (STAND, DOUBLE):
                        own = chart_says(chart, total, up, action)
                    yes = np.where(split, own, rules.get((total, up, action), own))
                    chosen = np.where(rules.get((row, up, action), yes), action, chosen)
            columns.append(chosen)
    return np.stack(columns, axis=1).astype(np.int64)


def read_indices(path: PathLike, game: Blackjack) -> list[Index]:
    found = list(records_in(read_sheets(path)))
    if not found:
        raise InputError(f"{path} lists no index. Start it with {','.join(FIELDS)}, or use --indices none.")
    return parse_indices([record for _, record in found], game, [where for where, _ in found])


def parse_indices(records: Sequence[Any], game: Blackjack, places: Sequence[str] | None = None) -> list[Index]:
    found: dict[tuple[str, str, str], Index] = {}
    rows = ["insurance", *chart_rows(game)]
    for number, record in enumerate(records):
        where = places[number] if places else f"Index {number + 1}"
        try:
            index = _parse_index(vars(record) if isinstance(record, Index) else record, game, rows)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if found.setdefault((index.hand, index.up, index.action), index) != index:
            raise InputError(f"{where}: {index.hand} against {index.up} has two indices to {index.action}. Keep one.")
    return list(found.values())


def _parse_index(record: Any, game: Blackjack, rows: list[str]) -> Index:
    if not isinstance(record, Mapping) or any(record.get(field) in (None, "") for field in FIELDS):
        raise InputError(f"an index needs {', '.join(FIELDS)}. Give them all.")
    hand, up, action, count, direction = (str(record[field]).strip().lower() for field in FIELDS)
    hand = _row(hand, game)
    if hand not in rows and hand not in [f"pair {label}" for label in game.labels]:
        raise unknown("hand", hand, rows, "Write it like hard 16, soft 18, pair T or insurance.")
    direction = {"≥": ">=", "=>": ">="}.get(direction, direction)
    if direction not in (">=", "<"):
        raise unknown("direction", direction, (">=", "<"))
    if opposite := _opposite(hand, action, game):
        action, direction = opposite, "<" if direction == ">=" else ">="
    allowed = (
        ["insure"] if hand == "insurance" else ["stand", "hit", "double", "surrender", *["split"] * ("pair" in hand)]
    )
    if action not in allowed:
        raise unknown(f"action for {hand},", action, allowed)
    number = re.fullmatch(r"([+-]?\d{1,3})(\.0*)?", count.replace("−", "-"), re.ASCII)
    if not number or abs(int(number[1])) > HIGHEST:
        raise InputError(f"the index {quoted(count)} is not valid. Give a whole number from -{HIGHEST} to {HIGHEST}.")
    return Index(hand, game.shoe.ranks[game.shoe.find(up)].label, action, int(number[1]), direction)


def _opposite(hand: str, action: str, game: Blackjack) -> str | None:
    """Where the action is only what is left, the question that it answers no to: to hit 11 is not to double it."""
    if hand == "insurance":
        return "insure" if action == "decline" else None
    if game.labels != USUAL_LABELS:
        return "stand" if action == "hit" else None
    kind, number = row_order(hand)
    if hand in ("pair T", "pair 9") and action == "stand":
        return "split"
    if KINDS[kind] == "soft" and number >= 19 and action == "stand":
        return "double"
    if action != "hit":
        return None
    if KINDS[kind] == "pair":
        return "double" if number == 5 else "split"
    return "double" if number <= (17 if KINDS[kind] == "soft" else 11) else "stand"


def _row(hand: str, game: Blackjack) -> str:
    """A chart row, also from `16`, `A7`, `TT` or whatever else a chart may call it."""
    if match := re.fullmatch(r"pair (?!of)([^ s]+)|([at]|10) ?[,-]? ?\2|(\d) ?[,-] ?\3", hand):
        return f"pair {game.shoe.ranks[game.shoe.find(match[1] or match[2] or match[3])].label}"
    if match := re.fullmatch(r"a ?[,-]? ?([2-9])", hand):
        return f"soft {11 + int(match[1])}"
    label = parse_label(hand)
    if label is None or label.low != label.high:
        return hand
    if label.kind == "pair":
        card = "A" if label.low == ACE else f"{label.low:g}"
        return f"pair {game.shoe.ranks[game.shoe.find(card)].label}"
    return f"{'soft' if label.kind in ('soft', 's') else 'hard'} {label.low:g}"
