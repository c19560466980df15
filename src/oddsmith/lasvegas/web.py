"""A Las Vegas table as the page may see it."""

from typing import cast

from pydantic import BaseModel

from oddsmith.core.rng import stream
from oddsmith.lasvegas.narration import LasVegasRound, Payout, payouts
from oddsmith.web.view import GameView
from oddsmith.workbench.sessions.tree import Node, Session


class LasVegasOut(BaseModel):
    round: int
    casinos: list[Payout]
    previews: dict[str, Payout]  # each legal face's casino, were it taken
    settled: list[Payout] | None  # the round that the last move ended
    roll: list[int]
    white_roll: list[int]
    cash: list[int]
    in_hand: list[int]
    white_in_hand: list[int]
    wins: list[float] | None


class LasVegasView(GameView):
    position_model = LasVegasOut
    sample_game = "lasvegas"
    sample_players = ("network", "greedy", "random")

    def draw(self, session: Session, node: Node) -> LasVegasOut:
        played = cast(LasVegasRound, node.runner.round)
        game = played.game
        seen = played.observe(stream(0))
        view = LasVegasOut(
            round=seen["round"],
            casinos=payouts(game, played.state),
            previews={},
            settled=played.paid[-1] if _ended_a_round(session, node) else None,
            roll=[],
            white_roll=[],
            cash=seen["cash"],
            in_hand=seen["in_hand"],
            white_in_hand=seen.get("white_in_hand", [0] * game.seats),
            wins=None,
        )
        if node.runner.over:
            view.round -= 1  # the state has counted past the last
            view.wins = node.banks
            return view
        view.roll = seen["roll"]
        view.white_roll = seen.get("white_roll", [])
        for face in game.legal_actions(played.state):
            view.previews[game.actions[face]] = payouts(game, played.state, face)[face]
        return view


def _ended_a_round(session: Session, node: Node) -> bool:
    if node.parent is None:
        return False
    before = session.nodes[node.parent].runner.round.state
    return bool(before["round"] != node.runner.round.state["round"])


VIEW = LasVegasView()
