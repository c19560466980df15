"""What each move is worth, and a review that tells skill from luck."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from oddsmith.blackjack.counting.systems import DECK, System, named_tags
from oddsmith.blackjack.exact.solver import Solver
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.core.protocol import Game
from oddsmith.workbench.sessions.hints import hint
from oddsmith.workbench.sessions.tree import DEAL, Node, Session

GRADES = {"blunder": 0.1, "mistake": 0.03, "inaccuracy": 0.005}  # the least cost, in bets or in chances of winning


@dataclass
class ShoeCount:
    unseen: dict[str, int]  # by value, the hole card included
    running: float | None  # Hi-Lo, if the cards have tags
    true: float | None


@dataclass
class Decision:
    node: int  # before it
    round: int
    position: str
    move: str
    best: str
    values: dict[str, float]
    cost: float  # in money, or in chances of winning
    grade: str
    standing: float  # the bank, or the chance of winning


@dataclass
class Review:
    """result = expected + skill + luck"""

    exact: bool
    decisions: list[Decision]
    result: float
    expected: float
    skill: float
    luck: float


def values_at(session: Session, node: Node, by_shoe: bool = False) -> dict[str, float]:
    """Best first. In blackjack they are for a full shoe, or with `by_shoe` for the cards that are left."""
    if node.mover is None:
        return {}
    game, state, solver = session.game, node.table.round.state, session.solver
    if by_shoe and isinstance(game, Blackjack) and game.engine.removal:
        copies = _unseen(game, node) + state["held"][: len(game.cards)]
        copies[state["up"]] += 1
        copies[state["first"][state["turn"]]] += state["hands"][node.mover] - 1
        solver = _solver_of(game, tuple(copies.tolist()))
    return hint(game, state, solver)


@lru_cache(maxsize=4)
def _solver_of(game: Blackjack, copies: tuple[int, ...]) -> Solver:
    return Solver(blackjack(game.off_the_top.rules, game.shoe.with_copies(copies)))


def _unseen(game: Blackjack, node: Node) -> np.ndarray:
    state = node.table.states[0]
    shuffles = node.mover is None and state["before_cut"] <= 0
    return np.array(
        [rank.copies if shuffles else game.engine.unseen(state, at) for at, rank in enumerate(game.shoe.ranks)]
    )


def shoe_count(game: Game, node: Node) -> ShoeCount | None:
    if not isinstance(game, Blackjack) or not game.engine.removal:
        return None
    unseen, running = _unseen(game, node), None
    if game.shoe.has_usual_values:
        tags = System(*named_tags("Hi-Lo", game)).meter(game).tags
        running = float(tags @ (game.engine.full[: len(unseen)] - unseen))
    by_value = dict(zip(game.labels, np.bincount(game.shoe.columns, unseen).astype(int).tolist(), strict=True))
    return ShoeCount(by_value, running, None if running is None else running * DECK / max(int(unseen.sum()), 1))


def review(session: Session, node: Node, seat: int) -> Review:
    """Of the line that leads to `node`. A round of blackjack that is still being played is left out."""
    line, solver, decisions, staked = session.line_to(node), session.solver, [], 0.0
    while solver and line[-1].mover is not None:
        line.pop()
    for before, after in pairwise(line):
        bet = after.table.bets[seat]
        staked += bet * (after.move == DEAL)
        if before.mover != seat or len(values := values_at(session, before)) < 2:
            continue
        best, played = next(iter(values)), before.table.round
        loss = values[best] - values[str(after.move)]
        grade = next((name for name, least in GRADES.items() if loss >= least), "good" if loss > 1e-9 else "best")
        position, stage = (
            str(played.observe(before.table.choices.copy())),
            before.round + session.game.engine.stage(played.state),
        )
        standing = before.banks[seat] if solver else values[best]
        decisions.append(
            Decision(before.number, stage, position, str(after.move), best, values, bet * loss, grade, standing)
        )
    expected, skill = staked * solver.ev if solver else 1 / session.game.seats, -sum(d.cost for d in decisions)
    result = line[-1].banks[seat] if line[-1].mover is None else decisions[-1].standing if decisions else expected
    return Review(solver is not None, decisions, result, expected, skill, result - expected - skill)
