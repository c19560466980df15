"""A session: a tree of positions, grown one move at a time from any of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, either, quoted
from oddsmith.core.player import Limits
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.searchers import evidence
from oddsmith.workbench.runner import Runner

DEAL = "deal"
LIMITS = Limits(1, 100)
MAX_NODES = 3000

Searched = list[tuple[str, float, int]]  # each legal action, with its value and its visits


@dataclass
class Node:
    number: int
    parent: int | None
    move: str | None  # that led here
    seat: int | None  # who made it
    runner: Runner
    round: int  # 0 before the first deal, in a game with bets
    banks: list[float]
    lines: list[str]  # of the log, since the parent
    search: Searched = field(default_factory=list)  # behind the move
    children: dict[object, int] = field(default_factory=dict)  # by request, so that a repeated one changes nothing

    @property
    def mover(self) -> int | None:
        if self.round == 0 or self.runner.over:
            return None
        return self.runner.round.mover


class Session:
    """A seat with no bot is a person's. A game with bets goes on round after round, and any other is played once."""

    def __init__(self, kit: Kit, bots: Sequence[Bot | None], seed: int) -> None:
        self.kit = kit
        self.game = kit.game
        self.bots = bots
        self.seed = seed
        runner = Runner(kit, bots, seed, limits=LIMITS if kit.takes_bets else None, narrate=True)
        banks = [0.0] * self.game.seats
        root = Node(number=0, parent=None, move=None, seat=None, runner=runner, round=0, banks=banks, lines=[])
        if not kit.takes_bets:
            runner.begin()
            root.round = 1
            root.lines = runner.take_log()
        self.nodes = [root]

    def legal(self, node: Node) -> list[str]:
        if node.mover is None:
            return [DEAL] if self.kit.takes_bets else []
        return [self.game.actions[action] for action in self.game.legal_actions(node.runner.round.state)]

    def play(self, node: Node, move: str | None, bets: Sequence[float] | None = None, every_bet: bool = False) -> Node:
        """With no `move`, the seat's player chooses. `bets` are by seat, and bind only people unless `every_bet`."""
        move = self._checked(node, move)
        stakes = self._stakes(bets, every_bet) if move == DEAL else {}
        request = (move, *stakes.items())
        if request not in node.children:
            node.children[request] = self._child(node, move, stakes).number
        return self.nodes[node.children[request]]

    def line_to(self, node: Node) -> list[Node]:
        line = [node]
        while node.parent is not None:
            node = self.nodes[node.parent]
            line.append(node)
        return line[::-1]

    def _checked(self, node: Node, move: str | None) -> str | None:
        legal = self.legal(node)
        if not legal:
            raise InputError("The game is over. Step back, or start another.")
        if move is None and node.mover is None:
            return DEAL
        bot_chooses = move is None and self.bots[node.mover or 0] is not None
        if move not in legal and not bot_chooses:
            raise InputError(f"{quoted(move) if move else 'Waiting'} is not a move here. Choose {either(legal)}.")
        return move

    def _stakes(self, bets: Sequence[float] | None, every_bet: bool) -> dict[int, float]:
        seats = self.game.seats
        if bets is None:
            bets = [LIMITS.low] * seats
        if len(bets) != seats or not all(bet == 0 or LIMITS.low <= bet <= LIMITS.high for bet in bets):
            raise InputError(f"Give a bet of {LIMITS.low:g} to {LIMITS.high:g} for each of the {seats} seats.")
        return {seat: float(bet) for seat, bet in enumerate(bets) if every_bet or self.bots[seat] is None}

    def _child(self, node: Node, move: str | None, stakes: dict[int, float]) -> Node:
        """A bot may choose a move that a person has tried already, and both then lead to one node."""
        runner = node.runner.copy()
        search: Searched = []
        if move is None:
            move = self.game.actions[runner.choice()]
            search = self._search_behind(runner)
        made = (move, *stakes.items())
        if made not in node.children:
            node.children[made] = self._grow(node, runner, move, stakes).number
        child = self.nodes[node.children[made]]
        child.search = search or child.search
        return child

    def _search_behind(self, runner: Runner) -> Searched:
        found = evidence(runner.players[runner.round.mover])
        if found is None:
            return []
        legal = self.game.legal_actions(runner.round.state)
        return [(self.game.actions[action], float(found.values[action]), int(found.visits[action])) for action in legal]

    def _grow(self, parent: Node, runner: Runner, move: str, stakes: dict[int, float]) -> Node:
        if len(self.nodes) >= MAX_NODES:
            raise InputError(f"This game has reached the limit of {MAX_NODES:,} moves. Save it and start another.")
        round_number = parent.round
        if move == DEAL:
            runner.begin(stakes)
            round_number += 1
        else:
            runner.act(self.game.actions.index(move))
        banks = list(parent.banks)
        if runner.over:
            banks = [bank + won for bank, won in zip(banks, runner.winnings(), strict=True)]
        node = Node(len(self.nodes), parent.number, move, parent.mover, runner, round_number, banks, runner.take_log())
        self.nodes.append(node)
        return node
