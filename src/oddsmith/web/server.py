"""Putting the app together, and serving it."""

import gc
import mimetypes
import socket
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.storage.records import Json
from oddsmith.core.version import __version__
from oddsmith.web.catalogue import catalogue
from oddsmith.web.drawing import drawn
from oddsmith.web.guard import Guard, host_name
from oddsmith.web.jobs import Jobs
from oddsmith.web.library import Library, library
from oddsmith.web.messages import problem_of
from oddsmith.web.models import Catalogue, Problem
from oddsmith.web.own import Own
from oddsmith.web.seating import Seating
from oddsmith.web.store.database import Database, usual_folder
from oddsmith.web.store.games import GameStore
from oddsmith.web.store.runs import RunStore
from oddsmith.web.tables import Tables
from oddsmith.web.view import view_of, views
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.sessions.analysis import values_at
from oddsmith.workbench.sessions.tree import Session
from oddsmith.workbench.specs import GameSpec

_FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}


def create_app(players: Sequence[str] = (), hosts: Sequence[str] = (), data: Path | None = None) -> FastAPI:
    """`players` are the user's own players and games, which only the command line may name."""
    if unreadable := [host for host in hosts if host and not host_name(host)]:
        raise InputError(f"{quoted(unreadable[0])} is no host. Write it like box or box:8000.")
    for suffix, kind in _FILE_TYPES.items():  # Windows's registry may say otherwise, and a browser then runs no script
        mimetypes.add_type(kind, suffix)
    store = Database(data or usual_folder())
    own = Own(players)
    jobs = Jobs(RunStore(store))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        jobs.close()
        store.close()

    problems: dict[int | str, Json] = {status: {"model": Problem} for status in (400, 403, 404, 413, 422, 429)}
    # The usual docs pages load scripts from the network.
    app = FastAPI(
        title="Oddsmith", version=__version__, docs_url=None, redoc_url=None, responses=problems, lifespan=lifespan
    )
    app.state.jobs = jobs
    app.state.store = store
    app.state.own = own

    @app.get("/api/catalogue", tags=["strategy"], name="catalogue")
    def choices() -> Catalogue:
        """List the rules, decks, players, methods and count systems that can be chosen."""
        return catalogue(own, jobs.players())

    @app.get("/api/library", tags=["tables"], name="library")
    def kept() -> Library:
        """List the games, runs and practice records in the data folder, the newest first."""
        return library(store, jobs)

    app.include_router(Tables(GameStore(store), Seating(own, jobs)).router)
    app.include_router(jobs.router)
    for view in views().values():
        for router in view.routers:
            app.include_router(router)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_exception_handler(InputError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_middleware(Guard, hosts=hosts)
    return app


def _refuse(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse(problem_of(error).model_dump(exclude_none=True), 422)


def serve(players: Sequence[str], host: str, port: int, hosts: Sequence[str], data: Path | None) -> None:
    is_ipv6 = ":" in host
    shown = f"[{host}]" if is_ipv6 else host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0].lower()
        raise InputError(f"Cannot listen on {shown}:{port}: {reason}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = create_app(players, [host, *hosts], data)
    sys.setswitchinterval(0.001)  # so that a move need not wait long behind a solve
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with progress.task("Getting ready"):
        _warm_up(app.state.own)
    gc.freeze()  # or a full collection over the libraries' objects would stall a move
    progress.on_stop(app.state.jobs.close)
    print(f"Oddsmith is at http://{shown}:{listener.getsockname()[1]}/  (Ctrl-C stops it)", flush=True)
    print(f"Games, runs and practice records are kept in {app.state.store.folder}", file=sys.stderr, flush=True)
    server.run([listener])


def _warm_up(own: Own) -> None:
    """Play a little of each game, so that no first move waits for the compiler."""
    for view in views().values():
        kit = load_kit(GameSpec(view.sample_game)).with_seats(len(view.sample_players))
        _play_a_little(kit, view.sample_players, moves=25)
    for kit in own.games.values():
        _play_a_little(kit, ["random"] * kit.game.seats, moves=2)


def _play_a_little(kit: Kit, players: Sequence[str], moves: int) -> None:
    session = Session(kit, [player_named(name, kit) for name in players], seed=1)
    node = session.nodes[0]
    while node.number < moves and session.legal(node):
        view_of(kit).shoe_count(session, node)
        if kit.judge is not None or kit.game.built_in:  # a search in a user's game may be slow, or refuse it
            values_at(session, node)
        node = session.play(node, None)
        drawn(session, node)
