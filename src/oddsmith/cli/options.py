"""Arguments and options that several commands share."""

from typing import Annotated, Any

from typer import Argument, Option

import oddsmith

_CARDS = "Blackjack cards"

Game = Annotated[
    str,
    Argument(
        metavar="GAME", help='Rules such as "6D H17 DAS LS", a preset (hitstick, textbook, lab), lasvegas or a file.'
    ),
]
Player = Annotated[
    list[str],
    Argument(metavar="PLAYER", help="A name such as basic, a trained file, a chart's files, or - to paste one."),
]
Deck = Annotated[
    str | None,
    Option(
        help="default, red, high, low, even, odd, random, or a CSV of rank,value,count.",
        rich_help_panel=_CARDS,
    ),
]
Shoe = Annotated[str | None, Option(help="Counts of A, 2…9, T before the deal.", rich_help_panel=_CARDS)]
Seen = Annotated[str | None, Option(help='Cards that are gone, such as "5 5 K".', rich_help_panel=_CARDS)]
Seed = Annotated[int | None, Option(help="Repeats a run. Without it, one is chosen and shown.")]
Threads = Annotated[int | None, Option(help="All cores by default. It changes no result.")]
Cluster = Annotated[str | None, Option(help="local, or the address of a Dask scheduler. It changes no result.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, Option("--force", help="Replace the output file if it exists.")]
Checkpoint = Annotated[str | None, Option(help="Where a long run keeps its progress; by default in this folder.")]
Resume = Annotated[bool, Option("--resume", help="Go on with a run that was stopped.")]
Budget = Annotated[str | None, Option("-n", help="Rounds of training, such as 10M.")]
Seconds = Annotated[float | None, Option(help="Train for this long instead.")]


def do(job: str, options: dict[str, Any]) -> None:
    """Call the function of the same name with a command's options, and show its result."""
    from oddsmith.cli.views import show

    options = dict(options)
    as_json, players = options.pop("json"), options.pop("players", None) or []
    if "checkpoint" in options:
        options["checkpoint"] = options["checkpoint"] or True
    if isinstance(options.get("player"), list):
        options["player"] = "+".join(options["player"])
    show(
        job, getattr(oddsmith, job)(options.pop("game" if "game" in options else "file"), *players, **options), as_json
    )
