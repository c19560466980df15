"""The table of a game that has no view of its own: what the mover sees, in words."""

from pydantic import BaseModel, Field

from oddsmith.workbench.sessions.analysis import position_in_words
from oddsmith.workbench.sessions.tree import Node, Session


class PlainOut(BaseModel):
    """A position in a user's game, in words."""

    position: str | None = Field(
        description="What the mover sees. It is null if nobody is to move, or the people at the table may not see it."
    )
    payoffs: list[float] | None = Field(description="What each seat won, once the game is over.")


def draw_plainly(session: Session, node: Node) -> PlainOut:
    if node.mover is None:
        return PlainOut(position=None, payoffs=node.banks)
    return PlainOut(position=None if session.is_secret(node.mover) else position_in_words(node), payoffs=None)
