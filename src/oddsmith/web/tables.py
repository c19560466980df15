"""The routes of tables."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query

from oddsmith.core.errors import InputError
from oddsmith.core.storage import records
from oddsmith.core.storage.records import Json
from oddsmith.core.user_code.blame import blame, users_frames
from oddsmith.web.drawing import AnyNodeOut, NodeOut, drawn, step_of
from oddsmith.web.inputs import costly, text_of
from oddsmith.web.models import AnalysisOut, MarksIn, MoveIn, TableIn, TableOut, Upload
from oddsmith.web.open_tables import OpenTables
from oddsmith.web.seating import Seating
from oddsmith.web.store.games import GameStore, Marks
from oddsmith.web.view import view_name, view_of
from oddsmith.workbench.sessions.analysis import Review, review, values_at
from oddsmith.workbench.sessions.tree import Made, Session

TableId = Annotated[str, Path(description="The id that the table was given when it was opened.")]
NodeNumber = Annotated[int, Path(description="The number of a position. The game starts at 0.")]
ByShoe = Annotated[bool, Query(description="Solve a card game for the cards that are left, which takes a moment.")]
Seat = Annotated[int, Query(ge=0, description="The seat whose decisions are graded, from 0.")]


async def _blame_users() -> AsyncIterator[None]:
    """A user's game that fails is named with its line, and is no failure of the server's."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError) or not users_frames(error):
            raise
        raise blame("", error, "in its code") from None


class Tables:
    def __init__(self, store: GameStore, seating: Seating) -> None:
        self.store = store
        self.seating = seating
        self.open = OpenTables(store, seating)
        self.router = router = APIRouter(prefix="/api/tables", tags=["tables"], dependencies=[Depends(_blame_users)])
        router.post("")(self.start)
        router.post("/saved")(self.reopen)
        router.get("/{table}")(self.describe)
        router.patch("/{table}", status_code=204)(self.mark)
        router.delete("/{table}", status_code=204)(self.close)
        router.get("/{table}/saved")(self.save)
        router.post("/{table}/moves", response_model=NodeOut)(self.move)
        router.get("/{table}/nodes/{node}", response_model=NodeOut)(self.position)
        router.get("/{table}/nodes/{node}/analysis")(self.analyse)
        router.get("/{table}/nodes/{node}/review")(self.review)

    def start(self, given: TableIn) -> TableOut:
        """Open a table. It is kept, under the same id, until it is deleted."""
        self.store.database.check_room()
        with costly():
            seated = self.seating.seat(given)
        return self.describe(self.open.add(seated, Marks()))

    def reopen(self, file: Upload) -> TableOut:
        """Open a saved game. A player that this server lacks leaves its seat to a person, and `notes` says so."""
        self.store.database.check_room()
        record = records.parse(text_of(file), "game", file.name)
        with records.reading(file.name), costly():
            seated = self.seating.seat(TableIn(**record["table"]), lenient=True)
            for parent, move, bets in record["moves"]:
                seated.session.play_again(Made(parent, str(move), bets))
            marks = _marks_in(record, seated.session)
        return self.describe(self.open.add(seated, marks))

    def describe(self, table: TableId) -> TableOut:
        """Describe a table: its game, its seats, and every move so far."""
        with self.open.at(table) as found:
            session = found.session
            return TableOut(
                id=table,
                kind=view_name(session.kit),
                name=session.game.name,
                players=found.seated.request["players"],
                people=[bot is None for bot in session.bots],
                steps=[step_of(session, node) for node in session.nodes],
                **found.marks._asdict(),
                game=found.seated.request["game"],
                deck=session.kit.deck_name,
                words=view_of(session.kit).rules_in_words(session.kit),
                exact=session.kit.judge is not None,
                contest=session.game.contest,
                notes=found.seated.notes,
            )

    def mark(self, table: TableId, given: MarksIn) -> None:
        """Name a game, choose its main line, or note the position that is left."""
        with self.open.at(table) as found:
            for number in (given.main, given.at):
                found.node(number or 0)
            self.store.mark(table, given.title, given.main, given.at)

    def close(self, table: TableId) -> None:
        """Delete a game, with all its moves."""
        self.open.delete(table)

    def save(self, table: TableId) -> Json:
        """Give a game as the JSON of a saved file. This is the only response that holds a table's seed."""
        with self.open.at(table) as found:
            moves = [node.made for node in found.session.nodes[1:]]
            return records.stamped("game", {"table": found.seated.request, "moves": moves, **found.marks._asdict()})

    def move(self, table: TableId, given: MoveIn) -> AnyNodeOut:
        """Make a move for any seat in any position. Except at the end of the main line, it is in a side line."""
        with self.open.at(table) as found:
            return drawn(found.session, found.play(found.node(given.node), given.move, given.bets))

    def position(self, table: TableId, node: NodeNumber) -> AnyNodeOut:
        """Show one position of a game, with only what lies face up."""
        with self.open.at(table) as found:
            return drawn(found.session, found.node(node))

    def analyse(self, table: TableId, node: NodeNumber, by_shoe: ByShoe = False) -> AnalysisOut:
        """Give the value of each legal move in a position, and in a card game the cards that are left."""
        with self.open.at(table) as found:
            session, position = found.session, found.node(node)
        view = view_of(session.kit)
        shoe = view.shoe_count(session, position)
        if session.is_secret(position.mover):
            return AnalysisOut(values={}, shoe=shoe)
        if not by_shoe:
            return AnalysisOut(values=values_at(session, position), shoe=shoe)
        with costly():
            judge = view.judge_of_cards_left(session, position)
            return AnalysisOut(values=values_at(session, position, judge), shoe=shoe)

    def review(self, table: TableId, node: NodeNumber, seat: Seat = 0) -> Review:
        """Grade a seat's decisions on the line that leads to a position."""
        with self.open.at(table) as found:
            session, position = found.session, found.node(node)
        if seat >= session.game.seats:
            raise InputError(f"This table has seats 0 to {session.game.seats - 1}. Choose one.")
        if session.is_secret(seat):
            raise InputError("A review of that seat would show what only it may see. Choose your own.")
        return review(session, position, seat)


def _marks_in(record: Json, session: Session) -> Marks:
    """In a file that has none, the main line is the one that was played first, and it opens at its end."""
    given = MarksIn(**{name: record.get(name) for name in Marks._fields})
    main = session.first_line_end() if given.main is None else session.nodes[given.main]
    at = main if given.at is None else session.nodes[given.at]
    return Marks(given.title or "", main.number, at.number)
