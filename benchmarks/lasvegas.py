"""Las Vegas with five random players."""

from lasvegas.game import Game

import oddsmith
from benchmarks.harness import Race, rate


def lasvegas() -> Race:
    peer = Game(num_players=5)

    def ours() -> float:
        result = oddsmith.simulate("lasvegas", *["random"] * 5, n=200_000, threads=1)
        return result.n / result.seconds

    def theirs() -> float:
        return rate(lambda: [peer.run() for _ in range(200)], 200)

    return Race("Las Vegas", "games/s", "lasvegas 0.2.0", ours, theirs, 500)
