"""`advise`: the value of each legal action in one position."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.exact.solver import offers_insurance, solver_for
from oddsmith.blackjack.exact.strategies import TIE
from oddsmith.blackjack.positions import deal_position, parse_position
from oddsmith.blackjack.shoes import Counts
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.protocol import NOBODY, Game
from oddsmith.core.rng import choose_seed, stream
from oddsmith.core.rounds import Round
from oddsmith.core.storage.files import PathLike
from oddsmith.lasvegas.game import LasVegas, lasvegas
from oddsmith.lasvegas.narration import LasVegasRound
from oddsmith.lasvegas.positions import read_position, set_position
from oddsmith.methods.mcts import TreeSearch
from oddsmith.methods.search_tree import describe_tree
from oddsmith.workbench.loading import GameLike, load_game, require_blackjack
from oddsmith.workbench.players.lookup import PlayerLike, load_player
from oddsmith.workbench.players.searchers import evidence
from oddsmith.workbench.results import GameResult, about
from oddsmith.workbench.runner import Table
from oddsmith.workbench.sessions.hints import hint


@dataclass(kw_only=True)
class Advice(GameResult):
    values: dict[str, float]
    best: str
    insurance: float | None = None  # what taking it adds, where it is on offer
    player: str | None = None
    visits: dict[str, int] | None = None  # of a search
    seed: int | None = None
    tree: list[str] | None = None


def advise(
    game: GameLike,
    *,
    cards: Cards | None = None,
    up: str | int | float | None = None,
    position: PathLike | Mapping[str, Any] | None = None,
    player: PlayerLike | None = None,
    tree: int = 0,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Advice:
    """The exact value of each legal action for a hand of `cards` against the dealer's `up` card.

    With `player`, that player's choice and, if it has any, its own values. `tree` is how many
    levels of a search to describe. In Las Vegas the values are chances of winning, by default `expert`'s.
    """
    Executor(threads)  # one thread is enough, but the count must make sense
    seed = choose_seed(seed)
    loaded = load_game(game, deck, shoe, seen, seed)
    if isinstance(loaded, LasVegas):
        if position is None or (cards, up) != (None, None):
            raise InputError("Las Vegas needs a position, and no cards. Give it with --position FILE.")
        return _advise_lasvegas(loaded, read_position(position), player or "expert", seed, tree)
    if position is not None:
        raise InputError("--position is for Las Vegas. In blackjack, give --cards and --up.")
    table = require_blackjack(loaded, "advise")
    hand, up_card = parse_position(table, cards, up)
    found: dict[str, Any] = {}
    if player is not None:
        top = table.off_the_top
        played = deal_position(top, top.new_states(), hand, up_card, stream(seed))
        found = _ask(top, load_player(player, top), played, seed, tree) if played.mover != NOBODY else {}
    if tree and not found.get("tree"):
        raise InputError("Only a tree search has a tree to show. Add --player mcts, with a hand that has a choice.")
    if "values" not in found:
        solver = solver_for(table)
        values = found["values"] = solver.action_values(hand, up_card)
        found.setdefault("best", next(name for name, value in values.items() if value >= max(values.values()) - TIE))
        if offers_insurance(table, hand, up_card):
            found["insurance"] = solver.insurance_value(hand, up_card)
    return Advice(**about(table), **found)


def _advise_lasvegas(table: LasVegas, given: dict[str, Any], player: PlayerLike, seed: int, tree: int) -> Advice:
    neutral = table.neutral or any(key.startswith("white") for key in given)
    game = lasvegas(table.with_seats(len(given["cash"])).seats, neutral)
    played = LasVegasRound(game, game.new_states())
    set_position(game, played.state, given)
    found = _ask(game, load_player(player, game), played, seed, tree)
    if "values" not in found:
        found["values"] = hint(game, played.state)
    return Advice(**about(game), **found)


def _ask(game: Game, bot: Bot, played: Round, seed: int, depth: int) -> dict[str, Any]:
    table = Table(game, [bot] * game.seats, seed)
    table.round = played
    action, policy, legal = table.choice(), table.seats[played.mover], game.legal_actions(played.state)
    found: dict[str, Any] = {"player": bot.name, "best": game.actions[action], "seed": seed}
    if searched := evidence(policy):
        found["values"], found["visits"] = ({game.actions[a]: by[a].item() for a in legal} for by in searched)
    elif bot.values is not None:
        found["values"] = {game.actions[a]: float(bot.values(played.state)[a]) for a in legal}
    if depth and isinstance(policy, TreeSearch):
        found["tree"] = describe_tree(game, policy.tree, depth)
    return found
