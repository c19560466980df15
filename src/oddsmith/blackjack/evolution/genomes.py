"""Charts as genomes: a chromosome for each row, and a gene for each up card."""

import numpy as np

from oddsmith.blackjack.charts import CODES, Chart, action_for, chart_rows, codes_for, pair_totals
from oddsmith.blackjack.decks import USUAL_LABELS
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import DOUBLE, SPLIT, SURRENDER
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array
from oddsmith.methods.genetic.genome import Genome

CLASSIC_ROWS = [*(f"hard {n}" for n in range(8, 17)), *(f"soft {n}" for n in range(13, 21))]
CLASSIC_ROWS += [f"pair {card}" for card in "A2346789T"]


def classic_suffices(game: Blackjack) -> bool:
    """Whether the rules are those the classic genome was made for."""
    legal = int(np.bitwise_or.reduce(game.tables.legal, axis=None))
    return game.labels == USUAL_LABELS and [legal >> a & 1 for a in (DOUBLE, SPLIT, SURRENDER)] == [1, 1, 0]


class ChartGenome:
    def __init__(self, game: Blackjack, classic: bool) -> None:
        if classic and game.labels != USUAL_LABELS:
            raise InputError("The classic genome needs the usual card values. Use genome=full.")
        self.game, self.totals = game, pair_totals(game)
        alleles = {row: self._classic(row) for row in CLASSIC_ROWS} if classic else self._full()
        self.genome = Genome(alleles)
        self.first_gene = {row: number * len(game.labels) for number, row in enumerate(alleles)}

        genes, table = [], []
        for row, legal in game.tables.situations:
            for gene, codes in self._cells(row):
                genes.append(gene)
                table.append([action_for(codes[allele % len(codes)], legal) for allele in range(len(CODES))])
        self._genes, self._table = np.array(genes), np.array(table, np.int8)

    def actions(self, genes: Array) -> Array:
        """[individual, table index]"""
        return self._table[np.arange(len(self._table)), genes[:, self._genes]]

    def chart(self, genes: Array) -> Chart:
        rows = {
            row: [codes[genes[gene] % len(codes)] for gene, codes in self._cells(row)] for row in chart_rows(self.game)
        }
        chart = Chart({row: dict(zip(self.game.labels, codes, strict=True)) for row, codes in rows.items()})
        return chart.without_implied_rows()

    def _cells(self, row: str) -> list[tuple[int, list[str]]]:
        """The gene and the codes behind each cell. A hand with no chromosome makes the obvious play."""
        row = row if row in self.first_gene else self.totals.get(row, row)
        if row not in self.first_gene:
            return [(0, ["S" if float(row.split()[1]) >= 17 else "H"])] * len(self.game.labels)
        genes = range(self.first_gene[row], self.first_gene[row] + len(self.game.labels))
        return [(gene, list(self.genome.labels[gene])) for gene in genes]

    def _classic(self, row: str) -> list[list[str]]:
        kind, value = row.split()
        double = "Ds" if kind == "soft" and int(value) >= 18 else "Dh"
        return [["H", "S", double, *["P"] * (kind == "pair")]] * len(USUAL_LABELS)

    def _full(self) -> dict[str, list[list[str]]]:
        """Codes that would play alike under these rules are one allele."""
        tables, ups = self.game.tables, len(self.game.labels)
        alleles: dict[str, list[list[str]]] = {}
        asked = np.zeros(self.game.table_size, bool)
        asked[tables.index[tables.legal > 0]] = True
        for row in chart_rows(self.game):
            masks = [(n, situation.legal) for n, situation in enumerate(tables.situations) if situation.row == row]
            codes = codes_for(row)
            alleles[row] = []
            for up in range(ups):
                plays: dict[tuple[int, ...], str] = {}
                for code in sorted(codes, key=lambda code: code == "Ds"):
                    plays.setdefault(tuple(action_for(code, m) for n, m in masks if asked[n * ups + up]), code)
                alleles[row].append(list(plays.values()))
        return alleles

    def openings(self, per_gene: int = 60) -> Array:
        """(first, up, second) ranks. Each gene has `per_gene` rows, shared out as its hands are dealt."""
        game, tables = self.game, self.game.tables
        copies = [rank.copies for rank in game.shoe.ranks]
        deals: dict[int, list[tuple[float, tuple[int, int, int]]]] = {}
        for first, up, second in np.ndindex(*[len(copies)] * 3):
            hand, column, gone = tables.add[tables.add[0, first], second], game.shoe.columns[up], game.engine.removal
            ways = copies[first] * max(copies[up] - gone * (up == first), 0)
            ways *= max(copies[second] - gone * ((second == first) + (second == up)), 0)
            index = tables.index[0, hand, column]
            if ways and tables.legal[0, hand, column] and len(set(self._table[index])) > 1:
                deals.setdefault(self._genes[index], []).append((ways, (first, up, second)))
        rows = []
        for options in deals.values():
            wheel = np.cumsum([ways for ways, _ in options])
            rows += [
                options[at][1] for at in np.searchsorted(wheel, (np.arange(per_gene) + 0.5) / per_gene * wheel[-1])
            ]
        return np.array(rows, np.int64).reshape(-1, 3)
