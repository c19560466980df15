"""A game's part in the web app. The server draws and serves a game only through its view."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import ClassVar, Generic, NamedTuple, TypeVar

from fastapi import APIRouter
from pydantic import BaseModel

from oddsmith import games
from oddsmith.core.judge import Judge
from oddsmith.core.lazy import imported
from oddsmith.core.storage.records import Json
from oddsmith.web.models import PLAIN, GameIn, ShoeCount
from oddsmith.web.plain import PlainOut, draw_plainly
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import kit_class_of
from oddsmith.workbench.sessions.tree import Node, Session

Request = TypeVar("Request", bound=BaseModel)


class JobKind(NamedTuple, Generic[Request]):
    """A long job, which `POST /api/jobs/NAME` starts in a process of its own."""

    name: str
    description: str
    request: type[Request]
    begin: Callable[[Request], Json]  # checks the request, and gives the job's first fields, its title among them
    run: Callable[[Request, Path], Json]  # in that process, with its folder; gives the finished job's fields
    resumed_as: type[Request] | None = None  # the request's model in that process, if it allows more


class GameView(ABC):
    position_model: ClassVar[type[BaseModel]]  # what `draw` gives
    sample_game: ClassVar[str]  # a table to warm the server up with,
    sample_players: ClassVar[Sequence[str]]  # and its players
    simplest_game: ClassVar[str]  # the rules that most methods can learn
    # Players as the page offers them: by a group's title, each name with a few words.
    player_groups: ClassVar[Mapping[str, Mapping[str, str]]] = MappingProxyType({})
    # Parts of messages that speak of the command line, with what the page says instead.
    rewordings: ClassVar[Mapping[str, str]] = MappingProxyType({})
    routers: ClassVar[Sequence[APIRouter]] = ()
    job_kinds: ClassVar[Sequence[JobKind]] = ()

    @abstractmethod
    def draw(self, session: Session, node: Node) -> BaseModel:
        """A position as the page may see it. Only what lies face up may be read."""

    def rules_in_words(self, kit: Kit) -> list[str]:
        return []

    def usual_deck(self, game: str) -> str:
        """The name of the deck that goes with this game, if a request names none."""
        return "default"

    def deck_of(self, given: GameIn) -> object:
        """As `CardsSpec` takes it."""
        return None

    def shoe_count(self, session: Session, node: Node) -> ShoeCount | None:
        return None

    def judge_of_cards_left(self, session: Session, node: Node) -> Judge | None:
        """None if the usual values hold at this decision too."""
        return None

    def catalogue(self) -> Json:
        """Its fields of the `Catalogue`."""
        return {}


class PlainView(GameView):
    """For a user's game."""

    position_model = PlainOut

    def draw(self, session: Session, node: Node) -> PlainOut:
        return draw_plainly(session, node)


@cache
def views() -> dict[str, GameView]:
    """Of the built-in games, by name."""
    places = {game.name: kit_class_of(game).web_view for game in games.BUILT_IN}
    return {name: imported(place) for name, place in places.items() if place is not None}


def view_name(kit: Kit) -> str:
    home = games.home_of(kit)
    return PLAIN if home is None else home.name


def view_of(kit: Kit) -> GameView:
    return views().get(view_name(kit)) or PlainView()
