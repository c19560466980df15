"""A widely used course's blackjack framework, on Oddsmith's engine. docs/students.md lists the differences."""

from oddsmith.blackjack.players.classroom import (
    Action,
    BasicStrategyPlayer,
    Card,
    ConsolePlayer,
    Player,
    RolloutPlayer,
    TimidPlayer,
    deck_types,
    generate_deck,
    get_value,
    same_rank,
    same_value,
)
from oddsmith.classroom.game import Game
from oddsmith.classroom.search import MCTSPlayer

MCTS_N = 100  # MCTSPlayer's simulations for a decision; it may be changed at any time

__all__ = [
    "MCTS_N",
    "Action",
    "BasicStrategyPlayer",
    "Card",
    "ConsolePlayer",
    "Game",
    "MCTSPlayer",
    "Player",
    "RolloutPlayer",
    "TimidPlayer",
    "deck_types",
    "generate_deck",
    "get_value",
    "same_rank",
    "same_value",
]
