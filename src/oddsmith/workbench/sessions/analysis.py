"""What each move is worth, and a review that tells skill from luck."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from oddsmith.core.contract.breaches import described
from oddsmith.core.judge import Judge
from oddsmith.core.observing import without_numpy
from oddsmith.workbench.sessions.hints import best_first, hint
from oddsmith.workbench.sessions.tree import DEAL, Node, Session

GRADES = {"blunder": 0.1, "mistake": 0.03, "inaccuracy": 0.005}  # the least cost, in bets or in chances of winning
NO_LOSS = 1e-9


@dataclass
class Decision:
    """One choice that a seat made, graded against the best one."""

    node: int = field(metadata={"description": "The position in which the choice was made."})
    round: int = field(metadata={"description": "The round that it was made in, from 1."})
    position: str = field(metadata={"description": "What the seat saw, in words."})
    move: str = field(metadata={"description": "The move that the seat made."})
    best: str = field(metadata={"description": "The move with the highest value."})
    values: dict[str, float] = field(metadata={"description": "Each legal move's value, best first."})
    cost: float = field(metadata={"description": "What the move gave up, in money or in chances of winning."})
    grade: str = field(metadata={"description": "One of best, good, inaccuracy, mistake and blunder."})
    standing: float = field(metadata={"description": "The bank so far, or without bets the best move's value."})


@dataclass
class Review:
    """A seat's result, in money or in chances of winning, split so that result = expected + skill + luck."""

    exact: bool = field(metadata={"description": "Whether the values are exact, and not estimates."})
    decisions: list[Decision] = field(metadata={"description": "The seat's choices, in order."})
    result: float = field(metadata={"description": "What the seat has won, or its standing in mid-game."})
    expected: float = field(metadata={"description": "What best play expects, or a fair share or an estimate."})
    skill: float = field(metadata={"description": "Minus the value that the seat's choices gave up."})
    luck: float = field(metadata={"description": "The rest of the result, which is put down to chance."})


def values_at(session: Session, node: Node, judge: Judge | None = None) -> dict[str, float]:
    """Best first. By default they are the kit's hints."""
    if node.mover is None:
        return {}
    state = node.runner.round.state
    if judge is not None:
        return best_first(session.game, state, judge.action_values(state))
    if node.hints is None:
        node.hints = hint(session.kit, state)
    return node.hints


def review(session: Session, node: Node, seat: int) -> Review:
    """Of the line that leads to `node`. In a game with bets, a round that is still being played is left out."""
    line = session.line_to(node)
    while session.kit.takes_bets and line[-1].mover is not None:
        line.pop()
    decisions = []
    for before, after in pairwise(line):
        has_a_stake = before.runner.bets[seat] > 0
        if before.mover == seat and has_a_stake and len(session.legal(before)) > 1:
            decisions.append(_decision(session, before, after, seat))

    expected = _expected(session, line, seat, decisions)
    skill = -sum(decision.cost for decision in decisions)
    if line[-1].mover is None:
        result = line[-1].banks[seat]
    elif decisions:
        result = decisions[-1].standing
    else:
        result = expected
    return Review(session.kit.judge is not None, decisions, result, expected, skill, result - expected - skill)


def _expected(session: Session, line: list[Node], seat: int, decisions: list[Decision]) -> float:
    """What best play would make of the seat's bets. With no judge it is a fair share, or else the first estimate."""
    judge = session.kit.judge
    if judge is None and session.game.contest:
        return 1 / session.game.seats
    if judge is None:
        return decisions[0].standing if decisions else 0.0
    if not session.kit.takes_bets:
        return judge.optimum if seat == 0 else 1 - judge.optimum
    staked = sum(node.runner.bets[seat] for node in line if node.move == DEAL)
    return staked * judge.optimum


def position_in_words(node: Node) -> str:
    """What the mover sees."""
    seen = node.runner.round.observe(node.runner.choices.copy())
    return described(seen) if isinstance(seen, np.void) else str(without_numpy(seen))


def _decision(session: Session, before: Node, after: Node, seat: int) -> Decision:
    played = before.runner.round
    values = values_at(session, before)
    best = next(iter(values))
    move = str(after.move)
    loss = values[best] - values[move]
    return Decision(
        node=before.number,
        round=before.round + session.game.engine.stage(played.state),
        position=position_in_words(before),
        move=move,
        best=best,
        values=values,
        cost=after.runner.bets[seat] * loss,
        grade=_grade_of(loss),
        standing=before.banks[seat] if session.kit.takes_bets else values[best],
    )


def _grade_of(loss: float) -> str:
    for name, least in GRADES.items():
        if loss >= least:
            return name
    return "good" if loss > NO_LOSS else "best"
