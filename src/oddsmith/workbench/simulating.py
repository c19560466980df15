"""`simulate`: play many rounds and count the money."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.files import PathLike
from oddsmith.core.kernels import is_compiled
from oddsmith.core.parsing import parse_count
from oddsmith.core.policies import Lookup, play_rounds, seat
from oddsmith.core.protocol import Game, Policy
from oddsmith.core.rng import choose_seed, stream
from oddsmith.core.stats import Tally
from oddsmith.games.blackjack.decks import Cards
from oddsmith.games.blackjack.exact.optimal import ExactCards
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.shoes import Counts
from oddsmith.games.blackjack.simulator import CHUNK_ROUNDS, FastSimulation
from oddsmith.players.entrant import Entrant
from oddsmith.players.games import GameLike, load_game
from oddsmith.players.lookup import PlayerLike, load_player
from oddsmith.workbench.results import GameResult, Result, about

DEFAULT_ROUNDS = 1_000_000


@dataclass(kw_only=True)
class SeatResult(Result):
    player: str
    ev: float
    sd: float
    ci95: float
    wins: float  # shares of the rounds
    pushes: float
    losses: float
    outcomes: dict[float, float] | None  # the share of rounds that netted each amount


@dataclass(kw_only=True)
class Simulation(GameResult):
    n: int
    seed: int
    seconds: float
    players: list[SeatResult]


@dataclass(frozen=True)
class ProtocolSimulation:
    """Plays any game with any players."""

    game: Game
    policies: Sequence[Policy]
    seed: int

    def __call__(self, chunk: Chunk) -> list[Tally]:
        payoffs = np.empty((chunk.size, self.game.seats))
        luck, choices = stream(self.seed, chunk.number, 0), stream(self.seed, chunk.number, 1)
        play_rounds(self.game.engine, self.game.new_states()[0], seat(self.policies), luck, choices, payoffs)
        return [Tally.of(column) for column in payoffs.T]


def simulate(
    game: GameLike,
    *players: PlayerLike,
    n: int | float | str | None = None,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Simulation:
    """Play `n` rounds with one player in each seat. Blackjack is dealt to the cut card."""
    rounds = DEFAULT_ROUNDS if n is None else parse_count(n, "number of rounds")
    seed, executor = choose_seed(seed), Executor(threads)
    if not players:
        raise InputError("simulate needs a player. Name one for each seat, such as basic.")
    table = load_game(game, deck, shoe, seen, seed).with_seats(len(players))
    return simulate_entrants(table, seat_players(players, table), rounds, seed, executor)


def seat_players(players: Sequence[PlayerLike], game: Game) -> list[Entrant]:
    """Seats that name the same player share its tables."""
    loaded: dict[str, Entrant] = {}
    for player in players:
        if str(player) not in loaded:
            loaded[str(player)] = load_player(player, game)
    return [loaded[str(player)] for player in players]


def simulate_entrants(game: Game, entrants: Sequence[Entrant], n: int, seed: int, executor: Executor) -> Simulation:
    work, size = _plan(game, [entrant.policy for entrant in entrants], seed)
    work(Chunk(0, 0))  # compile before the clock starts
    started, totals = time.perf_counter(), [Tally() for _ in entrants]
    with progress.task("Playing", n) as reached:
        for tallies in executor.map(work, chunks(n, size)):
            totals = [total + tally for total, tally in zip(totals, tallies, strict=True)]
            reached(totals[0].moments.n)
    seats = [_seat_result(entrant.name, total) for entrant, total in zip(entrants, totals, strict=True)]
    return Simulation(**about(game), n=n, seed=seed, seconds=time.perf_counter() - started, players=seats)


def _plan(game: Game, policies: Sequence[Policy], seed: int) -> tuple[Callable[[Chunk], list[Tally]], int]:
    """What plays a chunk, and how many rounds make one."""
    if isinstance(game, Blackjack) and len(policies) == 1 and isinstance(policies[0], Lookup | ExactCards):
        return FastSimulation.of(game, policies[0], seed), CHUNK_ROUNDS
    return ProtocolSimulation(game, policies, seed), 100_000 if is_compiled(game.engine, *policies) else 500


def _seat_result(name: str, tally: Tally) -> SeatResult:
    moments, outcomes = tally.moments, tally.outcomes
    return SeatResult(
        player=name,
        ev=moments.mean,
        sd=moments.sd,
        ci95=moments.ci95,
        wins=tally.signs[1] / moments.n,
        pushes=tally.signs[0] / moments.n,
        losses=tally.signs[-1] / moments.n,
        outcomes=None if outcomes is None else {net: outcomes[net] / moments.n for net in sorted(outcomes)},
    )
