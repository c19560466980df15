"""A node of a session as the page gets it."""

from pydantic import BaseModel, Field, create_model

from oddsmith.core.storage.records import Json
from oddsmith.web.models import PLAIN, Step
from oddsmith.web.plain import PlainOut
from oddsmith.web.view import view_name, view_of, views
from oddsmith.workbench.sessions.tree import Node, Searched, Session


class AnyNodeOut(BaseModel):
    step: Step = Field(description="The position's place in the tree, and the move that led to it.")
    mover: int | None = Field(description="The seat that is to move, from 0. It is null between rounds and at the end.")
    legal: list[str] = Field(
        description="The moves that can be made here. It is empty at the end, or if they are secret."
    )
    search: Searched = Field(
        description="If a search chose the move that led here, each move with its value and its visits."
    )


def _position_fields() -> Json:
    models = {name: view.position_model for name, view in views().items()} | {PLAIN: PlainOut}
    return {
        kind: (model | None, Field(default=None, description=f"The position, if the table's kind is {kind}."))
        for kind, model in models.items()
    }


NodeOut = create_model(
    "NodeOut",
    __base__=AnyNodeOut,
    __doc__="A position at a table. It has a field for each kind of table, and only its own kind's is filled.",
    **_position_fields(),
)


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
