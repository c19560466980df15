"""Charts as genomes: a chromosome for each row, a gene for each up card, and the chart's codes as alleles.

The *classic* genome has only the rows whose play is in doubt under the usual rules, and no surrender.
The *full* genome has every row and code of any rules and deck.
"""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.chart_codes import Case, action_for, case_of, limit_of
from oddsmith.blackjack.charts import Chart, chart_rows, codes_for, row_number, stand_ins
from oddsmith.blackjack.decks import USUAL_LABELS
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import DOUBLE, SPLIT, SURRENDER, UNSPLIT
from oddsmith.blackjack.rulebook.situations import ChartRow
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.shorthand import variant_tokens
from oddsmith.core.errors import InputError
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array
from oddsmith.methods.genetic.genome import Genome

CLASSIC_ROWS = [
    *(f"hard {total}" for total in range(8, 17)),
    *(f"soft {total}" for total in range(13, 21)),
    *(f"pair {card}" for card in "A2346789T"),
]
OPENINGS_PER_GENE = 60

Chromosome = list[list[str]]  # [up card][allele] a code


class Cell(NamedTuple):
    """How one cell of the chart is read from the genes."""

    gene: int
    codes: list[str]  # [allele]

    def code(self, allele: int) -> str:
        """A cell that no gene governs has one code, which this gives for any allele."""
        return self.codes[allele % len(self.codes)]


class Opening(NamedTuple):
    """The ranks of a round's first three cards, in the order dealt."""

    first: int
    up: int
    second: int


class ChartGenome:
    def __init__(self, game: Blackjack, classic: bool) -> None:
        if classic and game.labels != USUAL_LABELS:
            raise InputError("The classic genome needs the usual card values. Use genome=full.")
        self.game = game
        chromosomes = _classic_chromosomes() if classic else _full_chromosomes(game)
        self.genome = Genome(chromosomes)

        self._cells_by_row: dict[str, list[Cell]] = {}
        for number, (row, chromosome) in enumerate(chromosomes.items()):
            first_gene = number * len(game.labels)
            self._cells_by_row[row] = [Cell(first_gene + up, codes) for up, codes in enumerate(chromosome)]

        genes = []
        actions = []
        most_alleles = max(len(codes) for chromosome in chromosomes.values() for codes in chromosome)
        for situation in game.tables.situations:
            for cell in self._cells(situation.row):
                genes.append(cell.gene)
                actions.append([action_for(cell.code(allele), case_of(situation)) for allele in range(most_alleles)])
        self._gene_at = np.array(genes)  # [table index]
        self._action_at = np.array(actions, np.int8)  # [table index, allele]

    def actions(self, genes: Array) -> Array:
        """From [individual, gene] to [individual, table index]."""
        alleles = genes.take(self._gene_at, axis=1)
        indices, most_alleles = self._action_at.shape
        return self._action_at.take(most_alleles * np.arange(indices) + alleles)  # one index is quicker than two

    def chart(self, individual: Array) -> Chart:
        chart = Chart()
        for row in chart_rows(self.game):
            codes = [cell.code(individual[cell.gene]) for cell in self._cells(row)]
            chart[row] = dict(zip(self.game.labels, codes, strict=True))
        return chart.without_implied_rows()

    def openings(self) -> Array:
        """[opening, card] each an `Opening`. Every gene has as many, shared out as often as its hands are dealt."""
        tables = self.game.tables
        copies = [rank.copies for rank in self.game.shoe.ranks]
        ways_by_gene: dict[int, dict[Opening, float]] = defaultdict(dict)
        for first, up, second in product(range(len(copies)), repeat=3):
            opening = Opening(first, up, second)
            ways = _ways_to_deal(opening, copies, self.game.engine.removal)
            hand = tables.two_cards(first, second)
            column = self.game.shoe.columns[up]
            if not ways or not tables.legal[UNSPLIT, FIRST_BET, hand, column]:
                continue
            index = tables.index[UNSPLIT, FIRST_BET, hand, column]
            alleles_matter = len(set(self._action_at[index])) > 1
            if alleles_matter:
                ways_by_gene[self._gene_at[index]][opening] = ways

        openings = []
        for ways_by_opening in ways_by_gene.values():
            openings += _in_proportion(ways_by_opening, OPENINGS_PER_GENE)
        return np.array(openings, np.int64).reshape(-1, len(Opening._fields))

    def _cells(self, row: str) -> list[Cell]:
        """[up card]. With no chromosome of its own, a row plays as it would in a chart, or makes the obvious play."""
        candidates = stand_ins(row, self.game)
        for candidate in candidates:
            if candidate in self._cells_by_row:
                return self._cells_by_row[candidate]
        obvious = "S" if row_number(candidates[-1]) >= 17 or ChartRow.of(row).is_doubled else "H"
        return [Cell(0, [obvious])] * len(self.game.labels)


def classic_suffices(game: Blackjack) -> bool:
    """Whether the rules are those that the classic genome was made for."""
    ever_legal = actions_in(int(np.bitwise_or.reduce(game.tables.legal, axis=None)))
    usual_actions = DOUBLE in ever_legal and SPLIT in ever_legal and SURRENDER not in ever_legal
    return game.labels == USUAL_LABELS and usual_actions and not variant_tokens(game.rules)


def _classic_chromosomes() -> dict[str, Chromosome]:
    chromosomes = {}
    for row in CLASSIC_ROWS:
        kind, value = row.split()
        double = "Ds" if kind == "soft" and int(value) >= 18 else "Dh"
        codes = ["H", "S", double]
        if kind == "pair":
            codes.append("P")
        chromosomes[row] = [codes] * len(USUAL_LABELS)
    return chromosomes


def _full_chromosomes(game: Blackjack) -> dict[str, Chromosome]:
    tables = game.tables
    ups = len(game.labels)
    can_arise = np.zeros((len(tables.situations), ups), bool)  # [situation, up card], which is the table's order
    can_arise.flat[tables.index[tables.asked]] = True

    chromosomes: dict[str, Chromosome] = {}
    for row in chart_rows(game):
        situations = [number for number, situation in enumerate(tables.situations) if situation.row == row]
        chromosomes[row] = []
        for up in range(ups):
            cases = [case_of(tables.situations[number]) for number in situations if can_arise[number, up]]
            chromosomes[row].append(_distinct_codes(codes_for(row, game), cases))
    return chromosomes


def _distinct_codes(codes: list[str], cases: list[Case]) -> list[str]:
    """Codes that play alike in all these cases are one allele, named after the first of them."""
    codes = sorted(codes, key=lambda code: (limit_of(code) is not None, code == "Ds"))  # so a sure double is Dh
    code_by_play: dict[tuple[int, ...], str] = {}
    for code in codes:
        play = tuple(action_for(code, case) for case in cases)
        code_by_play.setdefault(play, code)
    return list(code_by_play.values())


def _ways_to_deal(opening: Opening, copies: list[int], removal: int) -> int:
    """`removal` is 1, or 0 for an infinite deck."""
    ways = 1
    for place, rank in enumerate(opening):
        already_dealt = opening[:place].count(rank)
        ways *= max(copies[rank] - removal * already_dealt, 0)
    return ways


def _in_proportion(weights: dict[Opening, float], count: int) -> list[Opening]:
    """`count` of the openings, picked by evenly spaced pointers on a wheel of their weights."""
    openings = list(weights)
    wheel = np.cumsum(list(weights.values()))
    pointers = (np.arange(count) + 0.5) / count * wheel[-1]
    return [openings[picked] for picked in np.searchsorted(wheel, pointers)]
