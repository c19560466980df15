"""Index plays: departures from the chart at some counts.

A cell is a ladder of questions: surrender? split? double? and then stand or hit. The first yes is played.
An *index* is the count at which one answer changes: "16 against a ten, stand, >= 0" says yes to standing at
a count of 0 or more, and no below it. The chart answers the questions that have no index.

A doubled hand is asked whether to double again before whether to give up. A cell's limit on cards holds at every count.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.chart_codes import actions_of, is_past_limit
from oddsmith.blackjack.chart_files.labels import ACE, parse_label
from oddsmith.blackjack.charts import Chart, chart_rows, row_number, totals_of
from oddsmith.blackjack.counting.bins import HIGHEST_COUNT
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.index_forms import records_in
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.blackjack.decks import USUAL_LABELS
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import ACTIONS, DECLINE, DOUBLE, HIT, INSURE, SPLIT, STAND, SURRENDER, allows
from oddsmith.blackjack.rulebook.situations import ChartRow, in_section
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.protocol import Array
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.sheets import read_sheets

LADDER = (INSURE, SURRENDER, SPLIT, DOUBLE, STAND)
DOUBLED_LADDER = (DOUBLE, SURRENDER, STAND)
FIELDS = ("hand", "up", "action", "index", "direction")

_NAMED_PAIR = re.compile(r"pair (?!of)(?P<card>[^ s]+)")  # pair 8
_HIGH_PAIR = re.compile(r"(?P<card>[at]|10) ?[,-]? ?(?P=card)")  # TT, A-A
_LOW_PAIR = re.compile(r"(?P<card>\d) ?[,-] ?(?P=card)")  # 8,8
_ACE_AND_CARD = re.compile(r"a ?[,-]? ?(?P<card>[2-9])")  # A7
_WHOLE_NUMBER = re.compile(r"(?P<whole>[+-]?\d{1,3})(\.0*)?", re.ASCII)


class Question(NamedTuple):
    """Whether to take this action with this hand against this up card."""

    row: str  # of the chart, or "insurance"
    up: str
    action: int


def question_of(index: Index) -> Question:
    return Question(index.hand, index.up, ACTIONS.index(index.action))


def says_yes(index: Index) -> Array:
    """[count bin]"""
    return index.index <= COUNTS if index.direction == ">=" else index.index > COUNTS


def ladder_for(row: str) -> tuple[int, ...]:
    return DOUBLED_LADDER if ChartRow.of(row).is_doubled else LADDER


def code_in(chart: Chart, row: str, up: str) -> str:
    """A chart leaves out the rows that are always hit."""
    return chart.get(row, {}).get(up, "H")


def chart_says(chart: Chart, row: str, up: str, action: int) -> bool:
    return action in actions_of(code_in(chart, row, up))


def actions_by_count(game: Blackjack, chart: Chart, indices: Iterable[Index]) -> Array:
    """[count bin, table index]. A pair that is not split follows its total's indices."""
    indexed = {question_of(index): says_yes(index) for index in indices}
    totals = totals_of(game)
    columns = []
    for situation in game.tables.situations:
        row, legal = situation.row, situation.legal
        total_row = totals[row] if row.startswith("pair") else row
        after_every_no = next(action for action in (DECLINE, HIT, STAND) if allows(legal, action))
        for up in game.labels:
            chosen = np.full(len(COUNTS), after_every_no)
            for action in reversed(ladder_for(row)):  # so that a yes higher up overrides those below it
                if allows(legal, action):
                    yes = _answers(Question(row, up, action), total_row, chart, indexed)
                    chosen = np.where(yes, action, chosen)
            if allows(legal, HIT) and is_past_limit(code_in(chart, row, up), situation.cards):
                chosen[:] = HIT
            columns.append(chosen)
    return np.stack(columns, axis=1).astype(np.int64)


def _answers(question: Question, total_row: str, chart: Chart, indexed: dict[Question, Array]) -> Array | bool:
    """[count bin], or one answer for every count. `total_row` is the row itself, unless that is a pair's."""
    if question in indexed:
        return indexed[question]
    row, up, action = question
    chart_splits = chart_says(chart, row, up, SPLIT)
    if chart_splits and action in (STAND, DOUBLE):  # the pair's cell does not say what to do instead
        by_chart = chart_says(chart, total_row, up, action)
    else:
        by_chart = chart_says(chart, row, up, action)
    for_total = Question(total_row, up, action)
    if for_total not in indexed:
        return by_chart
    splits = indexed.get(Question(row, up, SPLIT), chart_splits)
    return np.where(splits, by_chart, indexed[for_total])


def read_indices(path: PathLike, game: Blackjack) -> list[Index]:
    found = list(records_in(read_sheets(path)))
    if not found:
        raise InputError(f"{path} lists no index. Start it with {','.join(FIELDS)}, or use --indices none.")
    places = [where for where, _ in found]
    records = [record for _, record in found]
    return parse_indices(records, game, places)


def parse_indices(records: Sequence[object], game: Blackjack, places: Sequence[str] | None = None) -> list[Index]:
    """Each record is an `Index`, or a mapping with its FIELDS. `places` say where each stood, for messages."""
    found: dict[Question, Index] = {}
    rows = ["insurance", *chart_rows(game)]
    for number, record in enumerate(records):
        where = places[number] if places else f"Index {number + 1}"
        try:
            index = _parse_index(vars(record) if isinstance(record, Index) else record, game, rows)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        earlier = found.setdefault(question_of(index), index)
        if earlier != index:
            raise InputError(f"{where}: {index.hand} against {index.up} has two indices to {index.action}. Keep one.")
    return list(found.values())


def _parse_index(record: object, game: Blackjack, rows: list[str]) -> Index:
    if not isinstance(record, Mapping) or any(record.get(field) in (None, "") for field in FIELDS):
        raise InputError(f"an index needs {', '.join(FIELDS)}. Give them all.")
    typed = {field: str(record[field]).strip().lower() for field in FIELDS}

    hand = _row(typed["hand"], game)
    pairs = [f"pair {label}" for label in game.labels]
    if hand not in rows and hand not in pairs:
        raise unknown("hand", hand, rows, "Write it like hard 16, soft 18, pair T or insurance.")

    direction = ">=" if typed["direction"] in ("≥", "=>") else typed["direction"]
    if direction not in (">=", "<"):
        raise unknown("direction", direction, (">=", "<"))

    action = typed["action"]
    if opposite := _opposite(hand, action, game):
        action = opposite
        direction = "<" if direction == ">=" else ">="
    if action not in _actions_for(hand):
        raise unknown(f"action for {hand},", action, _actions_for(hand))

    count = _whole_count(typed["index"])
    return Index(hand, _label(typed["up"], game), action, count, direction)


def _actions_for(hand: str) -> list[str]:
    if hand == "insurance":
        return ["insure"]
    if ChartRow.of(hand).is_doubled:
        return ["double", "surrender"]
    actions = ["stand", "hit", "double", "surrender"]
    if hand.startswith("pair"):
        actions.append("split")
    return actions


def _whole_count(typed: str) -> int:
    number = _WHOLE_NUMBER.fullmatch(typed.replace("−", "-"))
    if not number or abs(int(number["whole"])) > HIGHEST_COUNT:
        raise InputError(
            f"the index {quoted(typed)} is not valid. Give a whole number from -{HIGHEST_COUNT} to {HIGHEST_COUNT}."
        )
    return int(number["whole"])


def _opposite(hand: str, action: str, game: Blackjack) -> str | None:
    """Where the action is only what is left, the question that it answers no to: to hit 11 is not to double it."""
    if hand == "insurance":
        return "insure" if action == "decline" else None
    if game.labels != USUAL_LABELS:
        return "stand" if action == "hit" else None
    row = ChartRow.of(hand)
    kind, number = row.kind, row_number(hand)
    if row.is_doubled:
        return None
    if action == "stand":
        if hand in ("pair T", "pair 9"):
            return "split"
        if kind == "soft" and number >= 19:
            return "double"
    if action == "hit":
        if kind == "pair":
            return "double" if number == 5 else "split"
        never_stands_up_to = 17 if kind == "soft" else 11
        return "double" if number <= never_stands_up_to else "stand"
    return None


def _row(hand: str, game: Blackjack) -> str:
    """A chart row, also from `16`, `A7`, `TT` or whatever else a chart may call it."""
    for spelling in (_NAMED_PAIR, _HIGH_PAIR, _LOW_PAIR):
        if pair := spelling.fullmatch(hand):
            return f"pair {_label(pair['card'], game)}"
    if soft := _ACE_AND_CARD.fullmatch(hand):
        return f"soft {11 + int(soft['card'])}"
    label = parse_label(hand)
    if label is None or label.low != label.high:
        return hand
    if label.kind == "pair":
        card = "A" if label.low == ACE else f"{label.low:g}"
        return f"pair {_label(card, game)}"
    if label.kind == "bonus":
        return hand
    kind = "soft" if label.kind in ("soft", "s") else "hard"
    return in_section(label.part, f"{kind} {label.low:g}")


def _label(card: str, game: Blackjack) -> str:
    """What a chart calls this card."""
    return game.shoe.ranks[game.shoe.find(card)].label
