"""The commands: those that any game gets, each game's own, and those that only the command line has."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from oddsmith.cli.catalogue import name_of, own_commands
from oddsmith.cli.declaring import add_command, add_name_only
from oddsmith.core.user_code.blame import blame, users_frames
from oddsmith.core.version import __version__
from oddsmith.workbench import commands
from oddsmith.workbench.options import Command, Deck, GameArgument, Option, Seed, Seen, Shoe
from oddsmith.workbench.specs import GameSpec, PlayerSpec

_PRACTICE = "Counting"


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"oddsmith {__version__}")
        raise typer.Exit


def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Build players for games of chance, and see exactly how good they are. Start with `oddsmith compare`."""


def play(
    game: GameArgument,
    *players: Annotated[str, Option("One player for each seat; human is you.", metavar="[PLAYER]...")],
    n: Annotated[int | None, Option("Stop after this many rounds.", int, flag="-n", least=1)] = None,
    hints: Annotated[bool, Option("Show each action's value. With a shoe, take bets and show the count.")] = False,
    bets: Annotated[str | None, Option("Take your bets, within limits such as 10-150.", panel=_PRACTICE)] = None,
    system: Annotated[str | None, Option("The count system to practise; hi-lo by default.", panel=_PRACTICE)] = None,
    side_count: Annotated[str | None, Option("Give ace to count the aces apart, for the bet.", panel=_PRACTICE)] = None,
    delay: Annotated[float | None, Option("Seconds between players' moves.", float, least=0, most=60)] = None,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
) -> None:
    """Play in the terminal, or watch any players."""
    from oddsmith.cli.playing import PlaySpec, open_table

    seated = [PlayerSpec.parse(player) for player in players]
    options = {"bets": bets, "system": system, "side_count": side_count}
    practice = {name: value for name, value in options.items() if value is not None}
    open_table(GameSpec.of(game, deck, shoe, seen), seated, PlaySpec(n, hints, delay, practice), seed)


def serve(
    *players: Annotated[str, Option("Your own players and games, to offer at the tables.", metavar="[PLAYER|GAME]...")],
    port: Annotated[int, Option("The port to listen on; 0 picks a free one.", int, least=0, most=65535)] = 8000,
    host: Annotated[str, Option("The address to listen on. Anyone who can reach it can use the app.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option("Another name by which browsers may reach it.", repeats=True)
    ] = None,
    data: Annotated[str | None, Option("The folder that keeps games, runs and practice records.")] = None,
) -> None:
    """Open the web app: play, review and practise."""
    from oddsmith.core.extras import require_extra

    require_extra("serve", "web", "fastapi", "uvicorn")
    from oddsmith.web import server

    server.serve(players, host, port, allow_host or [], None if data is None else Path(data).expanduser())


def methods() -> None:
    """List the methods and their settings."""
    from oddsmith.cli.listings import list_methods

    list_methods()


def _all_commands() -> list[Command]:
    return [
        Command(commands.compare),
        Command(commands.solve),
        Command(commands.advise),
        Command(commands.grade),
        Command(commands.simulate),
        Command(commands.train),
        Command(commands.tune),
        Command(commands.study),
        Command(commands.mark),
        *own_commands(),
        Command(play, has_result=False),
        Command(serve, has_result=False),
        Command(methods, has_result=False),
    ]


def new_app(typed: Sequence[str] = ()) -> typer.Typer:
    """Given the words that were typed, only a command among them gets its options, for a quicker start."""
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_main)
    for command in _all_commands():
        if not typed or name_of(command) in typed:
            add_command(app, command)
        else:
            add_name_only(app, command)
    return app


def call_app(typed: Sequence[str]) -> object:
    """Returns the exit status, if the command gives one."""
    try:
        return new_app(typed)(prog_name="oddsmith", standalone_mode=False)
    except typer.Abort as leaving:  # Typer turns any EOFError into it, as if a person had ended the input
        cause = leaving.__context__
        if cause and users_frames(cause):
            raise blame("", cause, "in its code") from None
        raise KeyboardInterrupt from None
