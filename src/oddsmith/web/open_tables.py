"""The games that are in memory. The store has the last word, since another server may be playing the same game."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from fastapi import HTTPException

from oddsmith.core.errors import InputError
from oddsmith.core.storage import records
from oddsmith.web.inputs import costly
from oddsmith.web.models import TableIn
from oddsmith.web.seating import Seated, Seating
from oddsmith.web.store.games import GameStore, KeptMove, Marks
from oddsmith.web.view import view_name
from oddsmith.workbench.results.base import with_deck
from oddsmith.workbench.sessions.tree import Node, Session

MAX_TABLES = 50  # in memory; any other is dealt again when it is wanted


class OpenTable:
    marks: Marks

    def __init__(self, table: str, store: GameStore, seating: Seating) -> None:
        self.id = table
        self.store = store
        self.seating = seating
        self.lock = threading.Lock()

    @cached_property
    def seated(self) -> Seated:
        with costly():
            return self.seating.seat(TableIn(**self.store.request(self.id)), lenient=True)

    @property
    def session(self) -> Session:
        return self.seated.session

    def node(self, number: int) -> Node:
        if not 0 <= number < len(self.session.nodes):
            raise HTTPException(404, "That position is not part of this game. Reload the page.")
        return self.session.nodes[number]

    def catch_up(self) -> None:
        marks = self.store.marks(self.id)  # before the moves, so that no mark is ahead of them
        if marks is None:
            raise HTTPException(404, "That game has been deleted. Start another, or open one from the Library.")
        self.marks = marks
        with records.reading("This game"):
            for move in self.store.moves_from(self.id, len(self.session.nodes)):
                self._play_again(move)

    def play(self, node: Node, move: str | None, bets: Sequence[float] | None) -> Node:
        """The move is in the store before it is returned."""
        while True:
            known = len(self.session.nodes)
            child = self.session.play(node, move, bets)
            if child.number < known:
                self.store.follow(self.id, node.number, child.number)
                return child
            is_kept = False
            try:
                is_kept = self.store.add_move(self.id, kept_move(self.session, child))
            finally:
                if not is_kept:
                    self.session.take_back()
            if is_kept:
                return child
            self.catch_up()

    def _play_again(self, move: KeptMove) -> None:
        try:
            node = self.session.play_again(move.made)
        except InputError as error:
            raise InputError(f"Move {move.number} cannot be made again. Has the game's code changed? {error}") from None
        if move.search is not None:
            node.search = [(action, value, visits) for action, value, visits in move.search]
            self.session.nodes[move.made.parent].bots_choice = node.number


class OpenTables:
    def __init__(self, store: GameStore, seating: Seating) -> None:
        self.store = store
        self.seating = seating
        self._lock = threading.Lock()
        self._by_last_use: OrderedDict[str, OpenTable] = OrderedDict()

    def add(self, seated: Seated, marks: Marks) -> str:
        """Returns its id."""
        session = seated.session
        moves = [kept_move(session, node) for node in session.nodes[1:]]
        name = with_deck(session.game.name, session.kit.deck_name)
        table = self.store.add(view_name(session.kit), name, seated.request, marks, moves)
        self._in_memory(table).seated = seated
        return table

    @contextmanager
    def at(self, table: str) -> Iterator[OpenTable]:
        """One request at a time has it, with every move that the store knows."""
        found = self._in_memory(table)
        with found.lock:
            found.catch_up()
            yield found

    def delete(self, table: str) -> None:
        self.store.delete(table)
        with self._lock:
            self._by_last_use.pop(table, None)

    def _in_memory(self, table: str) -> OpenTable:
        with self._lock:
            found = self._by_last_use.setdefault(table, OpenTable(table, self.store, self.seating))
            self._by_last_use.move_to_end(table)
            if len(self._by_last_use) > MAX_TABLES:
                self._by_last_use.popitem(last=False)
            return found


def kept_move(session: Session, node: Node) -> KeptMove:
    assert node.made is not None
    by_bot = session.nodes[node.made.parent].bots_choice == node.number
    return KeptMove(node.number, node.made, node.search if by_bot else None)
