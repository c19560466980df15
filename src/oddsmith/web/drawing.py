"""A node of a session as the page gets it."""

from pydantic import BaseModel, create_model

from oddsmith.core.storage.records import Json
from oddsmith.web.models import PLAIN, Step
from oddsmith.web.plain import PlainOut
from oddsmith.web.view import view_name, view_of, views
from oddsmith.workbench.sessions.tree import Node, Searched, Session


class AnyNodeOut(BaseModel):
    step: Step
    mover: int | None
    legal: list[str]
    search: Searched


# It has a field for each game, under the game's name. That of the table's game holds the position.
_POSITIONS: Json = {name: (view.position_model | None, None) for name, view in views().items()}
_POSITIONS[PLAIN] = (PlainOut | None, None)
NodeOut = create_model("NodeOut", __base__=AnyNodeOut, **_POSITIONS)


def step_of(session: Session, node: Node) -> Step:
    """A move belongs to the stage in which it was made, though it may end that stage."""
    stage = 0
    if node.parent is not None:
        stage = session.game.engine.stage(session.nodes[node.parent].runner.states[0])
    return Step(
        number=node.number,
        parent=node.parent,
        move=node.move,
        seat=node.seat,
        round=node.round + stage,
        lines=node.lines,
    )


def drawn(session: Session, node: Node) -> AnyNodeOut:
    position = {view_name(session.kit): view_of(session.kit).draw(session, node)}
    return NodeOut(
        step=step_of(session, node),
        mover=node.mover,
        legal=[] if session.is_secret(node.mover) else session.legal(node),
        search=[] if session.is_secret(node.seat) else node.search,
        **position,
    )
