"""Games in the store. One is kept as its seed and its moves, from which every position is dealt again."""

import json
import secrets
import time
from collections.abc import Iterable
from typing import NamedTuple

from pydantic import BaseModel, Field

from oddsmith.core.storage.records import Json
from oddsmith.web.store.database import Database
from oddsmith.workbench.sessions.tree import Made, Searched


class Marks(NamedTuple):
    """What a player may change about a game, besides its moves."""

    title: str = ""
    main: int = 0  # the position that ends the main line
    at: int = 0  # the position that was left


class KeptMove(NamedTuple):
    number: int
    made: Made
    search: Searched | None  # None unless the seat's bot chose it


class ListedGame(BaseModel):
    """A game as the library lists it."""

    id: str = Field(description="What the routes call this game's table.")
    kind: str = Field(description="The kind of table that draws it.")
    name: str = Field(description="The game's full name, with its rules.")
    title: str = Field(description="Your own name for the game, which may be empty.")
    players: list[str] = Field(description="The name of the player in each seat.")
    moves: int = Field(description="How many moves were made, side lines included.")
    played: float = Field(description="When it was last played, in seconds since 1970.")


class GameStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, kind: str, name: str, request: Json, marks: Marks, moves: Iterable[KeptMove]) -> str:
        """Returns its id."""
        game = secrets.token_hex(8)
        players = json.dumps(request["players"])
        row = (game, kind, name, marks.title, players, marks.main, marks.at, time.time(), json.dumps(request))
        with self.database.transaction():
            self.database.rows("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
            for move in moves:
                self._insert(game, move)
        return game

    def marks(self, game: str) -> Marks | None:
        """None if there is no such game."""
        rows = self.database.rows("SELECT title, main, at FROM games WHERE id = ?", game)
        return Marks(*rows[0]) if rows else None

    def request(self, game: str) -> Json:
        (row,) = self.database.rows("SELECT request FROM games WHERE id = ?", game)
        return self.database.decoded(row["request"])

    def moves_from(self, game: str, first: int) -> list[KeptMove]:
        rows = self.database.rows("SELECT * FROM moves WHERE game = ? AND number >= ? ORDER BY number", game, first)
        moves = []
        for row in rows:
            made = Made(row["parent"], row["move"], self.database.decoded(row["bets"]))
            moves.append(KeptMove(row["number"], made, self.database.decoded(row["search"])))
        return moves

    def add_move(self, game: str, move: KeptMove) -> bool:
        """False if another server has given that number to a move of its own."""
        with self.database.transaction():
            if self.moves_from(game, move.number):
                return False
            self._insert(game, move)
            self.follow(game, move.made.parent, move.number)
            return True

    def follow(self, game: str, parent: int, child: int) -> None:
        """A move from the end of the main line lengthens it. Any other is in a side line."""
        change = "UPDATE games SET main = CASE main WHEN ? THEN ? ELSE main END, at = ?, played = ? WHERE id = ?"
        self.database.rows(change, parent, child, child, time.time(), game)

    def mark(self, game: str, title: str | None, main: int | None, at: int | None) -> None:
        """What is None stays as it is."""
        change = "UPDATE games SET title = ifnull(?, title), main = ifnull(?, main), at = ifnull(?, at) WHERE id = ?"
        self.database.rows(change, title, main, at, game)

    def delete(self, game: str) -> None:
        self.database.rows("DELETE FROM games WHERE id = ?", game)

    def listed(self) -> list[ListedGame]:
        """The last that was played comes first."""
        query = """
            SELECT id, kind, name, title, players, played,
                (SELECT ifnull(max(number), 0) FROM moves WHERE game = id) AS moves
            FROM games ORDER BY played DESC"""
        rows = self.database.rows(query)
        return [ListedGame(**dict(row) | {"players": self.database.decoded(row["players"])}) for row in rows]

    def _insert(self, game: str, move: KeptMove) -> None:
        parent, name, bets = move.made
        row = (game, move.number, parent, name, json.dumps(bets), json.dumps(move.search))
        self.database.rows("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?)", *row)
