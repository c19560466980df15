"""A session: a tree of positions, grown one move at a time from any of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, either, quoted
from oddsmith.core.player import Limits
from oddsmith.core.protocol import Game
from oddsmith.workbench.players.searchers import evidence
from oddsmith.workbench.runner import Table

DEAL = "deal"
LIMITS = Limits(1, 100)
MAX_NODES = 3000


@dataclass
class Node:
    number: int
    parent: int | None
    move: str | None  # that led here
    seat: int | None  # who made it
    table: Table
    round: int  # of blackjack; 0 before the first deal
    banks: list[float]
    lines: list[str]  # of the log, since the parent
    search: list[tuple[str, float, int]] = field(default_factory=list)  # behind the move: action, value and visits
    children: dict[object, int] = field(default_factory=dict)  # by request, so that a repeated one changes nothing

    @property
    def mover(self) -> int | None:
        return self.table.round.mover if self.round and not self.table.over else None


class Session:
    """A seat with no bot is a person's."""

    def __init__(self, game: Game, bots: Sequence[Bot | None], seed: int) -> None:
        self.game, self.bots, self.seed = game, bots, seed
        self.solver = solver_for(game) if isinstance(game, Blackjack) else None
        table = Table(game, bots, seed, limits=LIMITS if self.solver else None, narrate=True)
        lines: list[str] = []
        if not self.solver:
            table.begin()
            lines, table.round.log = table.round.log, []
        self.nodes = [Node(0, None, None, None, table, int(not self.solver), [0.0] * game.seats, lines)]

    def legal(self, node: Node) -> list[str]:
        if node.mover is None:
            return [DEAL] if self.solver else []
        return [self.game.actions[action] for action in self.game.legal_actions(node.table.round.state)]

    def play(self, node: Node, move: str | None, bets: Sequence[float] | None = None, every_bet: bool = False) -> Node:
        """With no `move`, the seat's player chooses. `bets` are by seat, and bind only people unless `every_bet`."""
        legal = self.legal(node)
        if not legal:
            raise InputError("The game is over. Step back, or start another.")
        move = DEAL if move is None and legal == [DEAL] else move
        if move not in legal and (move is not None or self.bots[node.mover or 0] is None):
            raise InputError(f"{quoted(move) if move else 'Waiting'} is not a move here. Choose {either(legal)}.")
        stakes = self._stakes(bets, every_bet) if move == DEAL else {}
        request = (move, *stakes.items())
        if request not in node.children:
            table, search = node.table.copy(), []
            if move is None:
                move = self.game.actions[table.choice()]
                if found := evidence(table.seats[node.mover or 0]):
                    search = [
                        (name, float(found[0][a]), int(found[1][a]))
                        for a, name in enumerate(self.game.actions)
                        if name in legal
                    ]
            made = node.children.get((move, *stakes.items()))
            child = self._grow(node, table, move, stakes) if made is None else self.nodes[made]
            child.search = search or child.search
            node.children[request] = node.children[move, *stakes.items()] = child.number
        return self.nodes[node.children[request]]

    def line_to(self, node: Node) -> list[Node]:
        line = [node]
        while (parent := line[-1].parent) is not None:
            line.append(self.nodes[parent])
        return line[::-1]

    def _stakes(self, bets: Sequence[float] | None, every_bet: bool) -> dict[int, float]:
        bets = [LIMITS.low] * self.game.seats if bets is None else bets
        if len(bets) != self.game.seats or not all(bet == 0 or LIMITS.low <= bet <= LIMITS.high for bet in bets):
            raise InputError(
                f"Give a bet of {LIMITS.low:g} to {LIMITS.high:g} for each of the {self.game.seats} seats."
            )
        return {seat: float(bet) for seat, bet in enumerate(bets) if every_bet or self.bots[seat] is None}

    def _grow(self, parent: Node, table: Table, move: str, stakes: dict[int, float]) -> Node:
        if len(self.nodes) >= MAX_NODES:
            raise InputError(f"This game has reached the limit of {MAX_NODES:,} moves. Save it and start another.")
        if move == DEAL:
            table.begin(stakes)
        else:
            table.act(self.game.actions.index(move))
        lines, table.round.log = table.round.log, []
        banks = [bank + won * table.over for bank, won in zip(parent.banks, table.winnings(), strict=True)]
        node = Node(
            len(self.nodes), parent.number, move, parent.mover, table, parent.round + (move == DEAL), banks, lines
        )
        self.nodes.append(node)
        return node
