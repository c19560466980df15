"""Practice records in the store. A *sitting* is one run of questions in one drill."""

import json
import secrets
import time
from typing import NamedTuple

from pydantic import BaseModel, Field

from oddsmith.core.storage.records import Json
from oddsmith.web.store.database import Database


class Asked(NamedTuple):
    """A question. The last three are None until it is answered."""

    item: str  # what it is about
    given: str | None = None
    is_right: bool | None = None
    cost: float | None = None  # in money an hour, were that answer always given


class ListedSitting(BaseModel):
    """The record of a sitting, which is one run of questions in one drill."""

    id: str = Field(description="What the routes call this sitting.")
    drill: str = Field(description="The drill, as the request named it.")
    subject: str = Field(description="The game and any count system. Sittings that share it can be compared.")
    title: str = Field(description="The drill's name, for people to read.")
    started: float = Field(description="When the sitting was started, in seconds since 1970.")
    answered: int = Field(description="How many questions have been answered.")
    right: int = Field(description="How many of the answers were right.")
    cost: float = Field(
        description="What the errors cost in money an hour: the mean cost of each item's answers, added up."
    )
    is_over: bool = Field(description="Whether the last question has been answered.")


class SittingStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, drill: str, subject: str, title: str, request: Json, first_item: str) -> str:
        """Returns its id."""
        sitting = secrets.token_hex(8)
        row = (sitting, drill, subject, title, time.time(), json.dumps(request))
        with self.database.transaction():
            self.database.rows("INSERT INTO sittings VALUES (?, ?, ?, ?, ?, ?)", *row)
            self._ask(sitting, 0, first_item)
        return sitting

    def request(self, sitting: str) -> Json | None:
        """None if there is no such sitting."""
        rows = self.database.rows("SELECT request FROM sittings WHERE id = ?", sitting)
        return self.database.decoded(rows[0]["request"]) if rows else None

    def questions(self, sitting: str) -> list[Asked]:
        query = "SELECT item, given, is_right, cost FROM questions WHERE sitting = ? ORDER BY number"
        return [Asked(*row) for row in self.database.rows(query, sitting)]

    def answers_about(self, subject: str, drill: str) -> list[Asked]:
        """Of every sitting, the oldest first."""
        query = """
            SELECT item, given, is_right, cost FROM sittings JOIN questions ON sitting = id
            WHERE subject = ? AND drill = ? AND given IS NOT NULL ORDER BY started, number"""
        return [Asked(*row) for row in self.database.rows(query, subject, drill)]

    def answer(self, sitting: str, number: int, answered: Asked, next_item: str | None) -> None:
        """The first answer to a question stands."""
        is_open = "SELECT 1 FROM questions WHERE sitting = ? AND number = ? AND given IS NULL"
        change = "UPDATE questions SET given = ?, is_right = ?, cost = ? WHERE sitting = ? AND number = ?"
        with self.database.transaction():
            if not self.database.rows(is_open, sitting, number):
                return
            self.database.rows(change, answered.given, answered.is_right, answered.cost, sitting, number)
            if next_item is not None:
                self._ask(sitting, number + 1, next_item)

    def delete(self, sitting: str) -> None:
        self.database.rows("DELETE FROM sittings WHERE id = ?", sitting)

    def listed(self, only: str | None = None) -> list[ListedSitting]:
        """The newest comes first."""
        condition, values = ("true", []) if only is None else ("sitting = ?", [only])
        query = f"""
            SELECT id, drill, subject, title, started,
                sum(answers) AS answered, total(rights) AS "right", total(cost) AS cost,
                sum(answers) = sum(asked) AS is_over
            FROM sittings JOIN (
                SELECT sitting, count(*) AS asked, count(given) AS answers, sum(is_right) AS rights, avg(cost) AS cost
                FROM questions WHERE {condition} GROUP BY sitting, item
            ) ON sitting = id
            GROUP BY id ORDER BY started DESC"""
        return [ListedSitting(**row) for row in self.database.rows(query, *values)]

    def _ask(self, sitting: str, number: int, item: str) -> None:
        self.database.rows("INSERT INTO questions (sitting, number, item) VALUES (?, ?, ?)", sitting, number, item)
