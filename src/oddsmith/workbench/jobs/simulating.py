"""`simulate`: play many rounds and count the money."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.simulator import COUNTING_ROUNDS, CountSimulation
from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.exact.optimal import ExactCards
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.shoes import Counts
from oddsmith.blackjack.simulation.flat import CHUNK_ROUNDS, FlatSimulation
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.parsing import parse_count, parse_range
from oddsmith.core.player import Limits
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Game
from oddsmith.core.stats import Tally
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.loading import GameLike, load_game
from oddsmith.workbench.players.lookup import PlayerLike, load_player
from oddsmith.workbench.results import GameResult, Result, about
from oddsmith.workbench.sampling.budgets import chunk_size, default_rounds, executor_for
from oddsmith.workbench.sampling.chunks import ProtocolSimulation
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.sampling.journals import Journal, open_journal


@dataclass(kw_only=True)
class SeatResult(Result):
    player: str
    ev: float  # the mean payoff
    sd: float
    ci95: float
    win_rate: float | None  # in a contest, with shared wins split
    wins: float  # the shares of rounds with a payoff above, at and below zero
    pushes: float
    losses: float
    outcomes: dict[float, float] | None  # the share of rounds that netted each amount


@dataclass(kw_only=True)
class Simulation(GameResult):
    n: int
    seed: int
    seconds: float
    players: list[SeatResult]


@recording()
def simulate(
    game: GameLike,
    *players: PlayerLike,
    n: int | float | str | None = None,
    bets: str | Sequence[float] = "1-12",
    checkpoint: PathLike | bool | None = None,
    resume: bool = False,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
) -> Simulation:
    """Play `n` rounds with one player in each seat. Blackjack is dealt to the cut card.

    `bets` are the limits for users' own players.
    """
    rounds = None if n is None else parse_count(n, "number of rounds")
    executor, (low, high) = executor_on(threads, cluster), parse_range(bets, "bets")
    if not players:
        raise InputError("simulate needs a player. Name one for each seat, such as basic.")
    names = " ".join(str(getattr(player, "__name__", player)) for player in players)
    fixed = {"players": names, "n": rounds, "bets": f"{low:g}-{high:g}"}
    load = partial(load_game, game, deck, shoe, seen)
    journal, table, seed = open_journal("simulate", checkpoint, resume, seed, load, fixed)
    table = table.with_seats(len(players))
    limits = Limits(1, high / low if high % low else int(high / low)) if isinstance(table, Blackjack) else None
    with journal, executor:
        return simulate_bots(table, seat_players(players, table), rounds, seed, executor, limits, journal)


def seat_players(players: Sequence[PlayerLike], game: Game) -> list[Bot]:
    """Seats that name the same player share its tables."""
    keys = [player if isinstance(player, str) else id(player) for player in players]
    loaded = {key: load_player(player, game) for key, player in dict(zip(keys, players, strict=True)).items()}
    return [loaded[key] for key in keys]


def simulate_bots(
    game: Game,
    bots: Sequence[Bot],
    n: int | None,
    seed: int,
    executor: Executor,
    limits: Limits | None = None,
    journal: Journal | None = None,
) -> Simulation:
    n, policy = n or default_rounds(game, bots), bots[0].make()
    game = game.with_seats(sum(bot.spots for bot in bots))
    work: Callable[[Chunk], list[Tally]]
    if isinstance(game, Blackjack) and len(bots) == 1 and isinstance(policy, Lookup | ExactCards):
        work, size = FlatSimulation.of(game, policy, seed), CHUNK_ROUNDS
    elif isinstance(game, Blackjack) and len(bots) == 1 and isinstance(policy, Counter):
        work, size = CountSimulation.of(game, policy, seed).money, COUNTING_ROUNDS
    elif any(isinstance(made := e.make(), Counter) and len(set(made.spots)) > 1 for e in bots if e.spots > 1):
        raise InputError("A counter whose spots change with the count must play alone. Give it one number of spots.")
    else:
        work, size = ProtocolSimulation(game, bots, seed, limits), chunk_size(game, bots)
    work(Chunk(0, 0))  # compile before the clock starts
    journal, executor = journal or Journal(), executor_for(game, bots, executor)
    if any(bot.chose_ramp for bot in bots):
        journal.forget_old_ramp("Playing")
    totals = journal.add_up("Playing", executor, work, chunks(n, size), n, [Tally() for _ in bots])
    seats = [_seat_result(game, bot.name, total) for bot, total in zip(bots, totals, strict=True)]
    return Simulation(**about(game), n=n, seed=seed, seconds=journal.seconds, players=seats)


def against_random(game: Game, bot: Bot, n: int | None, seed: int, executor: Executor) -> SeatResult:
    """How a game with no solver scores a player."""
    others = [load_player("random", game)] * (game.seats - 1)
    return simulate_bots(game, [bot, *others], n, seed, executor).players[0]


def _seat_result(game: Game, name: str, tally: Tally) -> SeatResult:
    moments, outcomes = tally.moments, tally.outcomes
    return SeatResult(
        player=name,
        ev=moments.mean,
        sd=moments.sd,
        ci95=tally.share_ci95 if game.contest else tally.ci95,
        win_rate=moments.mean if game.contest else None,
        wins=tally.signs[1] / moments.n,
        pushes=tally.signs[0] / moments.n,
        losses=tally.signs[-1] / moments.n,
        outcomes=None if outcomes is None else {net: outcomes[net] / moments.n for net in sorted(outcomes)},
    )
