"""A position as the page may see it. Only what lies face up is ever read."""

from typing import Any

from oddsmith.blackjack.engine import NO_CARD
from oddsmith.core.rng import stream
from oddsmith.lasvegas.narration import payouts
from oddsmith.web.models import BlackjackOut, HandOut, LasVegasOut, NodeOut, Step
from oddsmith.workbench.sessions.tree import Node, Session


def step_of(session: Session, node: Node) -> Step:
    stage = 0 if session.solver or node.parent is None else int(session.nodes[node.parent].table.round.state["round"])
    return Step(
        number=node.number,
        parent=node.parent,
        move=node.move,
        seat=node.seat,
        round=node.round + stage,
        lines=node.lines,
    )


def drawn(session: Session, node: Node) -> NodeOut:
    table: dict[str, Any] = (
        {"blackjack": _blackjack(session, node)} if session.solver else {"lasvegas": _lasvegas(session, node)}
    )
    return NodeOut(
        step=step_of(session, node), mover=node.mover, legal=session.legal(node), search=node.search, **table
    )


def _blackjack(session: Session, node: Node) -> BlackjackOut:
    table, seats = node.table, range(session.game.seats)
    view = BlackjackOut(
        dealer=HandOut(cards=[], total=""),
        face_down=False,
        hands=[[] for _ in seats],
        bets=table.bets,
        insured=[False for _ in seats],
        banks=node.banks,
        shuffled=False,
    )
    if node.round:
        played: Any = table.round
        state, engine = played.state, played.game.engine

        def hand(seat: int, branch: int) -> HandOut:
            return HandOut(
                cards=played.hands[branch],
                total=played.total(state["hand"][branch]),
                active=not table.over and bool(branch == state["turn"]),
                stake=table.bets[seat] * (1 + int(state["doubled"][branch])),
                net=table.bets[seat] * engine.branch_payoff(state, branch) if table.over else None,
            )

        view.dealer = HandOut(cards=played.dealer, total=played.total(state["dealer"]))
        view.face_down, view.shuffled = bool(state["hole"] != NO_CARD), bool(played.fresh and engine.removal)
        view.hands = [[hand(seat, branch) for branch in played.branches_of(seat)] for seat in seats]
        view.insured = [bool(state["insured"][seat]) for seat in seats]
    return view


def _lasvegas(session: Session, node: Node) -> LasVegasOut:
    played: Any = node.table.round
    game, over = played.game, node.table.over
    seen, faces = played.observe(stream(0)), [] if over else game.legal_actions(played.state)
    ended = node.parent is not None and session.nodes[node.parent].table.round.state["round"] != played.state["round"]
    return LasVegasOut(
        round=seen.round - over,
        casinos=payouts(game, played.state),
        previews={game.actions[face]: payouts(game, played.state, face)[face] for face in faces},
        settled=played.paid[-1] if ended else None,
        roll=[] if over else seen.roll,
        white_roll=[] if over else seen.get("white_roll", []),
        cash=seen.cash,
        in_hand=seen.in_hand,
        white_in_hand=seen.get("white_in_hand", [0] * game.seats),
        wins=node.banks if over else None,
    )
