"""A Las Vegas table as the page may see it."""

from types import MappingProxyType
from typing import cast

from pydantic import BaseModel, Field

from oddsmith.core.rng import stream
from oddsmith.lasvegas.game import LasVegas
from oddsmith.lasvegas.narration import LasVegasRound, Payout, payouts
from oddsmith.web.view import GameView
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.sessions.tree import Node, Session

# By their ratings in the league that `oddsmith compare lasvegas` runs.
_BY_STRENGTH = {
    "Level 4: the strongest": {"master": "searches, and learns how you play"},
    "Level 3: strong": {
        "strong": "a network that learned by self-play",
        "network": "a deep Q-network",
        "expert": "looks ahead by expected values",
        "flat-mc": "plays each move out many times",
    },
    "Level 2: fair": {"mcts": "a tree search", "greedy": "takes what pays most now"},
    "Level 1: a beginner": {"random": "any face"},
}
_RULES = [
    "There are four rounds. In each, every casino is dealt notes until it holds at least $50k.",
    "On your turn, roll your dice, choose a face, and put every die that shows it on the casino of that number.",
    "Once all dice are placed, players with the same number of dice at a casino drop out there.",
    "Of the others, whoever has most dice takes the highest note, the next takes the next, and so on.",
    "The most money wins. Between equals, the most notes win.",
]
_NEUTRAL_DICE = "White dice are placed along with your own, and count as one more player, whose notes nobody gets."


class LasVegasOut(BaseModel):
    """A Las Vegas table. Money is in thousands of dollars."""

    round: int = Field(description="The round that is being played, from 1 to 4.")
    casinos: list[Payout] = Field(description="The six casinos, and what each would pay as it stands.")
    previews: dict[str, Payout] = Field(description="For each legal face, its casino as it would be after that move.")
    settled: list[Payout] | None = Field(description="What the casinos paid, if the last move ended a round.")
    roll: list[int] = Field(description="The faces of the mover's own dice, rising.")
    white_roll: list[int] = Field(description="The faces of the neutral dice that the mover rolled, rising.")
    cash: list[int] = Field(description="The money that each seat has won.")
    in_hand: list[int] = Field(description="How many of its own dice each seat has yet to place.")
    white_in_hand: list[int] = Field(description="How many neutral dice each seat has yet to place.")
    wins: list[float] | None = Field(description="Each seat's share of the win, once the game is over.")
    notes_won: list[int] = Field(description="How many banknotes each seat has won.")
    takings: list[list[int]] = Field(description="For each finished round, what each seat won in it.")
    outcome: str | None = Field(description="Who won and why, once the game is over.")


class LasVegasView(GameView):
    position_model = LasVegasOut
    sample_game = "lasvegas"
    sample_players = ("network", "greedy", "random")
    simplest_game = sample_game
    player_groups = MappingProxyType(_BY_STRENGTH)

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
            notes_won=seen["notes_won"],
            takings=[_takings(casinos, game.seats) for casinos in played.paid],
            outcome=None,
        )
        if node.runner.over:
            view.round -= 1  # the state has counted past the last
            view.wins = node.banks
            view.outcome = _outcome(view.cash, view.notes_won, node.banks)
            return view
        view.roll = seen["roll"]
        view.white_roll = seen.get("white_roll", [])
        for face in game.legal_actions(played.state):
            view.previews[game.actions[face]] = payouts(game, played.state, face)[face]
        return view

    def rules_in_words(self, kit: Kit) -> list[str]:
        return [*_RULES, _NEUTRAL_DICE] if cast(LasVegas, kit.game).neutral else _RULES


def _takings(casinos: list[Payout], seats: int) -> list[int]:
    return [sum(casino.paid[seat] for casino in casinos) for seat in range(seats)]


def _outcome(cash: list[int], notes: list[int], wins: list[float]) -> str:
    winners = [seat for seat, share in enumerate(wins) if share]
    first = winners[0]
    level_in_money = [seat for seat, money in enumerate(cash) if money == cash[first] and seat not in winners]
    if len(winners) > 1:
        who = " and ".join(str(seat + 1) for seat in winners)
        return f"Seats {who} share the win, with ${cash[first]}k and {notes[first]} notes each."
    if level_in_money:
        runner_up = max(notes[seat] for seat in level_in_money)
        return f"Seat {first + 1} wins on notes, {notes[first]} to {runner_up}, after a tie at ${cash[first]}k."
    return f"Seat {first + 1} wins with ${cash[first]}k."


def _ended_a_round(session: Session, node: Node) -> bool:
    if node.parent is None:
        return False
    before = session.nodes[node.parent].runner.round.state
    return bool(before["round"] != node.runner.round.state["round"])


VIEW = LasVegasView()
