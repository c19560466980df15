"""The routes of open tables."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.storage import records
from oddsmith.core.storage.files import unsealed
from oddsmith.core.storage.records import Json
from oddsmith.web.drawing import AnyNodeOut, NodeOut, drawn, step_of
from oddsmith.web.inputs import as_recorded, costly, kit_of, text_of
from oddsmith.web.jobs import Jobs
from oddsmith.web.models import AnalysisOut, MoveIn, TableIn, TableOut, Upload
from oddsmith.web.view import view_name, view_of
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.sessions.analysis import Review, review, values_at
from oddsmith.workbench.sessions.tree import DEAL, Node, Session

MAX_TABLES = 50
IDLE_SECONDS = 3600  # after which a table may make room for another
MAX_EFFORT = 100_000  # of a player's move
REHEARSAL_MOVES = 60


@dataclass
class _Open:
    given: TableIn
    session: Session
    used: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Tables:
    """`own` are the players given on the command line, by the names that the page uses."""

    def __init__(self, own: dict[str, str], jobs: Jobs) -> None:
        self.own = own
        self.jobs = jobs
        self.lock = threading.Lock()
        self.open: dict[str, _Open] = {}
        self.router = router = APIRouter(prefix="/api/tables", tags=["tables"])
        router.post("")(self.start)
        router.post("/saved")(self.reopen)
        router.get("/{table}")(self.describe)
        router.delete("/{table}", status_code=204)(self.close)
        router.get("/{table}/saved")(self.save)
        router.post("/{table}/moves", response_model=NodeOut)(self.move)
        router.get("/{table}/nodes/{node}", response_model=NodeOut)(self.position)
        router.get("/{table}/nodes/{node}/analysis")(self.analyse)
        router.get("/{table}/nodes/{node}/review")(self.review)

    def start(self, given: TableIn) -> TableOut:
        """Open a table."""
        return self._add(given, self._session(given))

    def reopen(self, file: Upload) -> TableOut:
        """Open a saved game. A player that this server lacks leaves its seat to a person."""
        record = records.parse(text_of(file), "game", file.name)
        with records.reading(file.name):
            given = TableIn(**record["table"])
            session = self._session(given, lenient=True)
            with costly():
                for parent, move, bets in record["moves"]:
                    session.play(session.nodes[parent], str(move), bets, every_bet=True)
        return self._add(given, session)

    def describe(self, table: str) -> TableOut:
        """The seats, and every move so far."""
        with self._at(table) as (session, _):
            return TableOut(
                id=table,
                kind=view_name(session.kit),
                name=session.game.name,
                players=self.open[table].given.players,
                people=[bot is None for bot in session.bots],
                steps=[step_of(session, node) for node in session.nodes],
            )

    def close(self, table: str) -> None:
        self.open.pop(table, None)

    def save(self, table: str) -> Json:
        """The one response that holds the seed."""
        with self._at(table) as (session, _):
            moves = []
            for node in session.nodes[1:]:
                bets = node.runner.bets if node.move == DEAL else None
                moves.append((node.parent, node.move, bets))
            opened_with = as_recorded(self.open[table].given) | {"seed": session.seed}
            return records.stamped("game", {"table": opened_with, "moves": moves})

    def move(self, table: str, given: MoveIn) -> AnyNodeOut:
        """Make a move in any position. From an earlier one, it starts a side line."""
        with self._at(table, given.node) as (session, node):
            return drawn(session, session.play(node, given.move, given.bets))

    def position(self, table: str, node: int) -> AnyNodeOut:
        with self._at(table, node) as (session, found):
            return drawn(session, found)

    def analyse(self, table: str, node: int, by_shoe: bool = False) -> AnalysisOut:
        """Each move's value. `by_shoe` solves a card game for the cards that are left, which takes a moment."""
        with self._at(table, node) as (session, found):
            view = view_of(session.kit)
            shoe = view.shoe_count(session, found)
        if not by_shoe:
            return AnalysisOut(values=values_at(session, found), shoe=shoe)
        with costly():
            return AnalysisOut(values=values_at(session, found, view.judge_of_cards_left(session, found)), shoe=shoe)

    def review(self, table: str, node: int, seat: Annotated[int, Query(ge=0)] = 0) -> Review:
        """Grade a seat's decisions on the line that leads to a position."""
        with self._at(table, node) as (session, found):
            if seat >= session.game.seats:
                raise InputError(f"This table has seats 0 to {session.game.seats - 1}. Choose one.")
        return review(session, found, seat)

    @contextmanager
    def _at(self, table: str, node: int = 0) -> Iterator[tuple[Session, Node]]:
        found = self.open.get(table)
        if found is None:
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
            kit = kit_of(given).with_seats(len(given.players))
            loaded = {name: self._bot(name, kit, lenient) for name in given.players}
            seed = secrets.randbits(53) if given.seed is None else given.seed
            session = Session(kit, [loaded[name] for name in given.players], seed)
            _rehearse(session)
            if kit.judge is not None:
                kit.judge.appraiser()  # now, so that no move waits for it
            return session

    def _bot(self, name: str, kit: Kit, lenient: bool) -> Bot | None:
        if name.strip().lower() == "human":
            return None
        try:
            trusted: str | Path | None = self.own.get(name) or self.jobs.player_file(name)
            with unsealed() if trusted else nullcontext():
                bot = player_named(str(trusted or name), kit)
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
            table = secrets.token_hex(8)
            self.open[table] = _Open(given, session)
        return self.describe(table)


def _rehearse(session: Session) -> None:
    """Let each player move once in a game apart, so that no real move waits for its code to load."""
    waiting = {seat for seat, bot in enumerate(session.bots) if bot and not bot.is_users}
    stand_in = player_named("random", session.kit)
    bots = [bot if seat in waiting else stand_in for seat, bot in enumerate(session.bots)]
    apart = Session(session.kit, bots, seed=0)
    node = apart.nodes[0]
    while waiting and node.number + 1 < REHEARSAL_MOVES and apart.legal(node):
        node = apart.play(node, None)
        waiting -= {node.seat}
