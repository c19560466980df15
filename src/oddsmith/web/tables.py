"""The routes of open tables."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Game
from oddsmith.core.storage import records
from oddsmith.core.storage.files import unsealed
from oddsmith.web.drawing import drawn, step_of
from oddsmith.web.inputs import costly, game_of, text_of
from oddsmith.web.jobs import Jobs
from oddsmith.web.models import AnalysisOut, MoveIn, NodeOut, TableIn, TableOut, Upload
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.sessions.analysis import Review, review, shoe_count, values_at
from oddsmith.workbench.sessions.tree import DEAL, Node, Session

MAX_TABLES = 50
IDLE_SECONDS = 3600  # after which a table may make room for another
MAX_EFFORT = 100_000  # of a player's move


@dataclass
class _Open:
    given: TableIn
    session: Session
    used: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Tables:
    """`own` are the players given on the command line, by the names that the page uses."""

    def __init__(self, own: dict[str, str], jobs: Jobs) -> None:
        self.own, self.jobs, self.lock = own, jobs, threading.Lock()
        self.open: dict[str, _Open] = {}
        self.router = router = APIRouter(prefix="/api/tables", tags=["tables"])
        router.post("")(self.start)
        router.post("/saved")(self.reopen)
        router.get("/{table}")(self.describe)
        router.delete("/{table}", status_code=204)(self.close)
        router.get("/{table}/saved")(self.save)
        router.post("/{table}/moves")(self.move)
        router.get("/{table}/nodes/{node}")(self.position)
        router.get("/{table}/nodes/{node}/analysis")(self.analyse)
        router.get("/{table}/nodes/{node}/review")(self.review)

    def start(self, given: TableIn) -> TableOut:
        """Open a table."""
        return self._add(given, self._session(given))

    def reopen(self, file: Upload) -> TableOut:
        """Open a saved game. A player that this server lacks leaves its seat to a person."""
        record = records.parse(text_of(file), "game", file.name)
        with records.reading(file.name):
            session = self._session(given := TableIn(**record["table"]), lenient=True)
            with costly():
                for parent, move, bets in record["moves"]:
                    session.play(session.nodes[parent], str(move), bets, every_bet=True)
        return self._add(given, session)

    def describe(self, table: str) -> TableOut:
        """The seats, and every move so far."""
        with self._at(table) as (session, _):
            return TableOut(
                id=table,
                kind="blackjack" if session.solver else "lasvegas",
                name=session.game.name,
                players=self.open[table].given.players,
                people=[bot is None for bot in session.bots],
                steps=[step_of(session, node) for node in session.nodes],
            )

    def close(self, table: str) -> None:
        self.open.pop(table, None)

    def save(self, table: str) -> dict[str, Any]:
        """The one response that holds the seed."""
        with self._at(table) as (session, _):
            moves = [
                (node.parent, node.move, node.table.bets if node.move == DEAL else None) for node in session.nodes[1:]
            ]
            return records.stamped(
                "game", {"table": self.open[table].given.model_dump() | {"seed": session.seed}, "moves": moves}
            )

    def move(self, table: str, given: MoveIn) -> NodeOut:
        """Make a move in any position. From an earlier one, it starts a side line."""
        with self._at(table, given.node) as (session, node):
            return drawn(session, session.play(node, given.move, given.bets))

    def position(self, table: str, node: int) -> NodeOut:
        with self._at(table, node) as (session, found):
            return drawn(session, found)

    def analyse(self, table: str, node: int, by_shoe: bool = False) -> AnalysisOut:
        """Each move's value. `by_shoe` solves blackjack for the cards that are left, which takes a moment."""
        with self._at(table, node) as (session, found):
            shoe = shoe_count(session.game, found)
        with costly() if by_shoe else nullcontext():
            return AnalysisOut(values=values_at(session, found, by_shoe), shoe=shoe)

    def review(self, table: str, node: int, seat: Annotated[int, Query(ge=0)] = 0) -> Review:
        """Grade a seat's decisions on the line that leads to a position."""
        with self._at(table, node) as (session, found):
            if seat >= session.game.seats:
                raise InputError(f"This table has seats 0 to {session.game.seats - 1}. Choose one.")
        return review(session, found, seat)

    @contextmanager
    def _at(self, table: str, node: int = 0) -> Iterator[tuple[Session, Node]]:
        if not (found := self.open.get(table)):
            raise HTTPException(404, "That table is closed. Start a new game, or open a saved one.")
        with found.lock:
            if not 0 <= node < len(found.session.nodes):
                raise HTTPException(404, "That position is not part of this game. Reload the page.")
            found.used = time.monotonic()
            yield found.session, found.session.nodes[node]

    def _session(self, given: TableIn, lenient: bool = False) -> Session:
        with self.lock:
            self._make_room()
        with costly():
            game = game_of(given).with_seats(len(given.players))
            loaded = {name: self._bot(name, game, lenient) for name in given.players}
            session = Session(
                game,
                [loaded[name] for name in given.players],
                secrets.randbits(53) if given.seed is None else given.seed,
            )
            _rehearse(session)
            if session.solver:
                _ = session.solver.decision_values  # now, so that no move waits for it
            return session

    def _bot(self, name: str, game: Game, lenient: bool) -> Bot | None:
        if name.strip().lower() == "human":
            return None
        try:
            trusted: str | Path | None = self.own.get(name) or self.jobs.player_file(name)
            with unsealed() if trusted else nullcontext():
                bot = load_player(trusted or name, game)
            if bot.effort > MAX_EFFORT or bot.spots > 1:
                raise InputError(
                    f"Here a player has one seat and up to {MAX_EFFORT:,} simulations. Lower its settings."
                )
            return bot
        except InputError:
            if lenient:
                return None
            raise

    def _make_room(self) -> None:
        if len(self.open) >= MAX_TABLES:
            oldest = min(self.open, key=lambda table: self.open[table].used)
            if time.monotonic() - self.open[oldest].used < IDLE_SECONDS:
                raise HTTPException(429, f"{MAX_TABLES} tables are open, which is the limit. Close one first.")
            del self.open[oldest]

    def _add(self, given: TableIn, session: Session) -> TableOut:
        with self.lock:
            self._make_room()
            self.open[table := secrets.token_hex(8)] = _Open(given, session)
        return self.describe(table)


def _rehearse(session: Session) -> None:
    """Let each player move once in a game apart, so that no real move waits for its code to load."""
    waiting = {seat for seat, bot in enumerate(session.bots) if bot and not bot.is_users}
    stand_in = load_player("random", session.game)
    apart = Session(session.game, [e if seat in waiting else stand_in for seat, e in enumerate(session.bots)], 0)
    while waiting and len(apart.nodes) < 60 and apart.legal(apart.nodes[-1]):
        waiting -= {apart.play(apart.nodes[-1], None).seat}
