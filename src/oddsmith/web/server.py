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
from oddsmith.core.storage.files import is_file
from oddsmith.core.storage.records import Json
from oddsmith.core.version import __version__
from oddsmith.web.catalogue import catalogue
from oddsmith.web.guard import Guard, host_name
from oddsmith.web.jobs import Jobs
from oddsmith.web.models import Catalogue, MoveIn, Problem, TableIn
from oddsmith.web.tables import Tables
from oddsmith.web.view import views
from oddsmith.workbench.players.paths import split_path

_FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}


def create_app(players: Sequence[str] = (), hosts: Sequence[str] = ()) -> FastAPI:
    """`players` are the user's own, which only the command line may name."""
    own = {Path(player).name: player for player in players}
    if missing := [player for player in players if not is_file(split_path(player)[0])]:
        raise InputError(f"There is no file for the player {quoted(missing[0], 200)}. Check the path.")
    if unreadable := [host for host in hosts if host and not host_name(host)]:
        raise InputError(f"{quoted(unreadable[0])} is no host. Write it like box or box:8000.")
    for suffix, kind in _FILE_TYPES.items():  # Windows's registry may say otherwise, and a browser then runs no script
        mimetypes.add_type(kind, suffix)
    jobs = Jobs()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        jobs.close()

    problems: dict[int | str, Json] = {status: {"model": Problem} for status in (400, 403, 404, 413, 422, 429)}
    # The usual docs pages load scripts from the network.
    app = FastAPI(
        title="Oddsmith", version=__version__, docs_url=None, redoc_url=None, responses=problems, lifespan=lifespan
    )
    app.state.jobs = jobs
    app.state.tables = Tables(own, jobs)

    @app.get("/api/catalogue", tags=["strategy"], name="catalogue")
    def choices() -> Catalogue:
        """All that can be chosen."""
        return catalogue([*own, *jobs.players()])

    app.include_router(app.state.tables.router)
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
    detail = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = " ".join(map(str, first["loc"][1:]))
        detail = f"{field or 'The request'}: {first['msg']}."
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, 422)


def serve(players: Sequence[str], host: str, port: int, hosts: Sequence[str]) -> None:
    app = create_app(players, [host, *hosts])
    is_ipv6 = ":" in host
    shown = f"[{host}]" if is_ipv6 else host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0].lower()
        raise InputError(f"Cannot listen on {shown}:{port}: {reason}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    sys.setswitchinterval(0.001)  # so that a move need not wait long behind a solve
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with progress.task("Getting ready"):
        _warm_up(app.state.tables)
    gc.freeze()  # or a full collection over the libraries' objects would stall a move
    progress.on_stop(app.state.jobs.close)
    print(f"Oddsmith is at http://{shown}:{listener.getsockname()[1]}/  (Ctrl-C stops it)", flush=True)
    server.run([listener])


def _warm_up(tables: Tables) -> None:
    """Play a little of each game, so that no first move waits for the compiler."""
    for view in views().values():
        table = tables.start(TableIn(game=view.sample_game, players=list(view.sample_players), seed=1)).id
        node = 0
        for _ in range(25):
            tables.analyse(table, node)
            node = tables.move(table, MoveIn(node=node, move=None, bets=None)).step.number
        tables.close(table)
