"""A finished count, which can be asked again about any bets.

Bets change no card. So what a ramp wins follows from three sums at each count, for a bet of one: the rounds,
their payoffs, and the squares of those. That is all that is kept of the simulation.
"""

import json
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.blackjack.count_specs import BetSpec, RiskSpec, Sizing
from oddsmith.blackjack.counting.bands import Yields
from oddsmith.blackjack.counting.index import Index
from oddsmith.core.storage import records
from oddsmith.core.storage.files import PathLike, read_bytes
from oddsmith.core.storage.records import Json

KIND = "count"


class Sums(NamedTuple):
    """[count bin] of the rounds' payoffs, for a bet of one on each spot."""

    rounds: Sequence[float]
    payoffs: Sequence[float]
    squares: Sequence[float]

    def as_yields(self, all_rounds: int) -> Yields:
        return Yields(*([part / all_rounds for part in by_bin] for by_bin in self))


class Simulated(NamedTuple):
    """All that no question changes."""

    facts: Json  # those fields of a result, as they are
    indices: list[Index]
    cards: list[tuple[str, int, int]]  # the shoe's ranks, for a report
    chart: dict[str, dict[str, str]]  # likewise
    spots: Sequence[int]  # [count bin]
    high_counts_are_good: bool
    every_round: Sums
    seated: Sums  # the part of those at which the counter sat, if it left at another count than it sat down at
    widening: float | None  # of an interval, since a shoe's rounds go together; None with too few shoes
    expected: Yields  # what the default ramp is chosen by
    modelled: Yields


class SavedCount(NamedTuple):
    simulated: Simulated
    bets: BetSpec  # these two are what it was last asked
    risk: RiskSpec


def save_count(path: PathLike, count: SavedCount) -> None:
    content = json.loads(json.dumps(_as_json(count)))
    records.save(path, KIND, {"checksum": _checksum(content), **content})


def load_count(path: PathLike) -> SavedCount:
    file = records.parse(read_bytes(path, records.MAX_BYTES), KIND, path)
    with records.reading(path):
        content = {name: file[name] for name in SavedCount._fields}
        if file["checksum"] != _checksum(content):
            raise ValueError
        simulated = content["simulated"]
        parts = {
            "indices": [Index(**index) for index in simulated["indices"]],
            "every_round": Sums(**simulated["every_round"]),
            "seated": Sums(**simulated["seated"]),
            "expected": Yields(**simulated["expected"]),
            "modelled": Yields(**simulated["modelled"]),
        }
        bets = content["bets"] | {"sizing": Sizing(**content["bets"]["sizing"])}
        return SavedCount(Simulated(**simulated | parts), BetSpec(**bets), RiskSpec(**content["risk"]))


def _as_json(value: object) -> object:
    """Records are written with their fields' names."""
    if hasattr(value, "_asdict"):
        return {name: _as_json(part) for name, part in value._asdict().items()}
    if isinstance(value, list):
        return [vars(item) if isinstance(item, Index) else item for item in value]
    return value


def _checksum(content: Json) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())
