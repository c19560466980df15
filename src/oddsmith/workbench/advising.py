"""`advise`: the value of each legal action in one position."""

from dataclasses import dataclass

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.executor import Executor
from oddsmith.core.files import PathLike
from oddsmith.core.rng import choose_seed
from oddsmith.games.blackjack.decks import Cards
from oddsmith.games.blackjack.exact.solver import offers_insurance, solver_for
from oddsmith.games.blackjack.exact.strategies import TIE
from oddsmith.games.blackjack.shoes import Counts
from oddsmith.players.games import GameLike, load_game, require_blackjack
from oddsmith.workbench.results import GameResult, about


@dataclass(kw_only=True)
class Advice(GameResult):
    values: dict[str, float]
    best: str
    insurance: float | None = None  # what taking it adds, where it is on offer


def advise(
    game: GameLike,
    *,
    cards: Cards | None = None,
    up: str | int | float | None = None,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Advice:
    """The exact value of each legal action for a hand of `cards` against the dealer's `up` card."""
    Executor(threads)  # one thread is enough, but the count must make sense
    table = require_blackjack(load_game(game, deck, shoe, seen, choose_seed(seed)), "advise")
    if cards is None or up is None:
        raise InputError("advise needs a hand and an up card. Give them like --cards 'A 7' --up 9.")
    hand, ups = table.shoe.parse(cards), table.shoe.parse(up)
    if len(ups) != 1:
        raise InputError(f"The dealer shows one card, not {quoted(up)}. Give it like --up 9.")
    solver = solver_for(table)
    values = solver.action_values(hand, ups[0])
    return Advice(
        **about(table),
        values=values,
        best=next(action for action, value in values.items() if value >= max(values.values()) - TIE),
        insurance=solver.insurance_value(hand, ups[0]) if offers_insurance(table, hand, ups[0]) else None,
    )
