"""`simulate`: play many rounds and count the money."""

from collections.abc import Sequence

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.player import Limits
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.results.scores import Simulation
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.sampling.journals import Sampling, open_journal
from oddsmith.workbench.sampling.simulation import simulate_bots
from oddsmith.workbench.specs import GameSpec, PlayerSpec, RunSpec


@recording()
def simulate(
    game: GameSpec, players: Sequence[PlayerSpec], n: int | None, bets: tuple[float, float], run: RunSpec
) -> Simulation:
    executor = executor_on(run)
    if not players:
        raise InputError("simulate needs a player. Name one for each seat, such as basic.")
    low, high = bets
    fixed = {"players": " ".join(player.label for player in players), "n": n, "bets": f"{low:g}-{high:g}"}
    journal, kit, seed = open_journal("simulate", game, run, fixed)
    kit = kit.with_seats(len(players))
    limits = Limits.in_minimum_bets(low, high) if kit.takes_bets else None
    with journal, executor:
        return simulate_bots(kit, _seat_players(players, kit), Sampling(n, seed, executor, journal), limits)


def _seat_players(players: Sequence[PlayerSpec], kit: Kit) -> list[Bot]:
    """Seats that name the same player share one bot."""
    loaded: dict[object, Bot] = {}
    bots = []
    for player in players:
        key = player.text or id(player.given)
        if key not in loaded:
            loaded[key] = load_player(player, kit)
        bots.append(loaded[key])
    return bots
