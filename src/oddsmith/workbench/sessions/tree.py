"""A session: a tree of positions, grown one move at a time from any of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, either, quoted
from oddsmith.core.player import Limits
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.searchers import evidence
from oddsmith.workbench.runner import Runner

DEAL = "deal"
LIMITS = Limits(1, 100)  # of a person's bet
MAX_NODES = 3000

Searched = list[tuple[str, float, int]]  # each legal action, with its value and its visits
Bets = Sequence[float | None]  # by seat, in money; None for a seat that sits out and gets no cards


class Made(NamedTuple):
    """All that it takes to make a move again."""

    parent: int
    move: str
    bets: Bets | None = None  # of a deal


@dataclass
class Node:
    number: int
    made: Made | None  # the move that led here
    seat: int | None  # who made it
    runner: Runner
    round: int  # 0 before the first deal, in a game with bets
    banks: list[float]
    lines: list[str]  # of the log, since the parent
    search: Searched = field(default_factory=list)  # behind the move
    children: dict[Made, int] = field(default_factory=dict)
    bots_choice: int | None = None  # the child that the seat's player chose, so that it is asked only once
    hints: dict[str, float] | None = None  # once they have been worked out

    @property
    def parent(self) -> int | None:
        return None if self.made is None else self.made.parent

    @property
    def move(self) -> str | None:
        return None if self.made is None else self.made.move

    @property
    def mover(self) -> int | None:
        if self.round == 0 or self.runner.over:
            return None
        return self.runner.seat_to_move


class Session:
    """A seat with no bot is a person's. A game with bets goes on round after round, and any other is played once."""

    def __init__(self, kit: Kit, bots: Sequence[Bot | None], seed: int, limits: Limits = LIMITS) -> None:
        self.kit = kit
        self.game = kit.game
        self.bots = bots
        self.seed = seed
        self.limits = limits
        runner = Runner(kit, bots, seed, limits=limits if kit.takes_bets else None, narrate=True)
        root = Node(number=0, made=None, seat=None, runner=runner, round=0, banks=[0.0] * self.game.seats, lines=[])
        if not kit.takes_bets:
            runner.begin()
            root.round = 1
            root.lines = runner.take_log()
        self.nodes = [root]

    def legal(self, node: Node) -> list[str]:
        if node.mover is None:
            return [DEAL] if self.kit.takes_bets else []
        return [self.game.actions[action] for action in self.game.legal_actions(node.runner.round.state)]

    def is_secret(self, seat: int | None) -> bool:
        """Whether what this seat sees may hold something that the people at the table must not."""
        if seat is None or self.bots[seat] is None or None not in self.bots:
            return False
        return self.game.has_secrets and not self.game.built_in  # a built-in game hides the same from every seat

    def play(self, node: Node, move: str | None, bets: Sequence[float] | None = None) -> Node:
        """With no `move`, the seat's player chooses. `bets` are by seat, and bind only people."""
        self._check(node, move)
        if move is None and node.bots_choice is not None:
            return self.nodes[node.bots_choice]
        runner = node.runner.copy()
        if node.mover is None:
            stakes = self._checked_stakes(bets)
            made = Made(node.number, DEAL, self._bets_on_table(stakes, runner.ask_for_bets()))
            return self._child(made, runner)
        if move is not None:
            return self._child(Made(node.number, move), runner)

        move = self.game.actions[runner.choice()]
        search = self._search_behind(runner)
        child = self._child(Made(node.number, move), runner)
        child.search = search
        node.bots_choice = child.number
        return child

    def play_again(self, made: Made) -> Node:
        """A move that was saved. It always gets a new node, so that the numbers are those that it was saved with."""
        node = self.nodes[made.parent]
        self._check(node, made.move)
        runner = node.runner.copy()
        if node.mover is not None:
            return self._grow(Made(node.number, made.move), runner)
        bets = tuple(made.bets or [self.limits.low] * self.game.seats)
        placed = [bet for bet in bets if bet is not None]
        if len(bets) != self.game.seats or not placed or not all(0 <= bet < math.inf for bet in placed):
            raise ValueError("no table could have taken these bets")
        runner.ask_for_bets()
        return self._grow(Made(node.number, DEAL, bets), runner)

    def take_back(self) -> None:
        """Forget the newest node."""
        newest = self.nodes.pop()
        parent = self.nodes[newest.parent or 0]
        parent.children = {made: child for made, child in parent.children.items() if child != newest.number}
        if parent.bots_choice == newest.number:
            parent.bots_choice = None

    def line_to(self, node: Node) -> list[Node]:
        line = [node]
        while node.parent is not None:
            node = self.nodes[node.parent]
            line.append(node)
        return line[::-1]

    def first_line_end(self) -> Node:
        """Where the game got to by the first move that was made in each position."""
        node = self.nodes[0]
        while node.children:
            node = self.nodes[min(node.children.values())]
        return node

    def _check(self, node: Node, move: str | None) -> None:
        legal = self.legal(node)
        if not legal:
            raise InputError("The game is over. Step back, or start another.")
        needs_no_person = node.mover is None or self.bots[node.mover] is not None
        if move not in legal and not (move is None and needs_no_person):
            raise InputError(f"{quoted(move) if move else 'Waiting'} is not a move here. Choose {either(legal)}.")

    def _checked_stakes(self, bets: Sequence[float] | None) -> Sequence[float]:
        seats = self.game.seats
        low, high = self.limits
        if bets is None:
            return [low] * seats
        if len(bets) != seats or not all(bet == 0 or low <= bet <= high for bet in bets):
            raise InputError(f"Give a bet of {low:g} to {high:g} for each of the {seats} seats.")
        return bets

    def _bets_on_table(self, peoples: Sequence[float], bots_own: Sequence[float]) -> Bets:
        """A bot that bets nothing sits out. If all of them do, the cards must still be dealt for them to watch."""
        bets: list[float | None] = []
        for seat, bot in enumerate(self.bots):
            if bot is None:
                bets.append(float(peoples[seat]))
            elif not (bot.bets or bot.is_users):
                bets.append(float(bot.least_bet))
            elif bots_own[seat]:
                bets.append(round(bots_own[seat] * bot.least_bet, 9))
            else:
                bets.append(None)
        if all(bet is None for bet in bets):
            bets[0] = 0.0
        return tuple(bets)

    def _child(self, made: Made, runner: Runner) -> Node:
        """A move that is made twice leads to one node, whoever makes it."""
        known = self.nodes[made.parent].children.get(made)
        return self._grow(made, runner) if known is None else self.nodes[known]

    def _search_behind(self, runner: Runner) -> Searched:
        found = evidence(runner.players[runner.seat_to_move])
        if found is None:
            return []
        legal = self.game.legal_actions(runner.round.state)
        return [(self.game.actions[action], float(found.values[action]), int(found.visits[action])) for action in legal]

    def _grow(self, made: Made, runner: Runner) -> Node:
        if len(self.nodes) >= MAX_NODES:
            raise InputError(f"This game has reached the limit of {MAX_NODES:,} moves. It is kept, so start another.")
        parent = self.nodes[made.parent]
        round_number = parent.round
        if made.bets is None:
            runner.act(self.game.actions.index(made.move))
        else:
            left_out = [seat for seat, bet in enumerate(made.bets) if bet is None]
            runner.deal([float(bet or 0) for bet in made.bets], left_out)
            round_number += 1
        banks = list(parent.banks)
        if runner.over:
            banks = [bank + won for bank, won in zip(banks, runner.winnings(), strict=True)]
        node = Node(len(self.nodes), made, parent.mover, runner, round_number, banks, runner.take_log())
        self.nodes.append(node)
        parent.children.setdefault(made, node.number)
        return node
