"""Arguments and options that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, get_args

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
Budget = Annotated[str | None, Option("-n", help="Rounds of training, such as 10M.")]
Seconds = Annotated[float | None, Option(help="Train for this long instead.")]


_SHARED: dict[str, Any] = {
    "checkpoint": Annotated[str | None, Option(help="Where a long run keeps its progress; by default in this folder.")],
    "resume": Annotated[bool, Option("--resume", help="Go on with a run that was stopped.")],
    "force": Annotated[bool, Option("--force", help="Replace the output file if it exists.")],
    "deck": Deck,
    "shoe": Shoe,
    "seen": Seen,
    "seed": Seed,
    "threads": Annotated[int | None, Option(help="All cores by default. It changes no result.")],
    "cluster": Annotated[str | None, Option(help="local, or the address of a Dask scheduler. It changes no result.")],
    "json": Annotated[bool, Option("--json", help="Print one JSON object.")],
}


def job(shared: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a command of a function that only declares its own options, and names those that it shares.

    The command calls the Python function of the same name, and shows its result.
    """

    def decorate(declared: Callable[..., None]) -> Callable[..., None]:
        @wraps(declared)
        def command(**options: Any) -> None:
            _run(declared.__name__, options)

        added = [_parameter(name) for name in (*shared.split(), "json")]
        command.__signature__ = Signature([*signature(declared).parameters.values(), *added])  # type: ignore[attr-defined]
        return command

    return decorate


def _parameter(name: str) -> Parameter:
    is_switch = get_args(_SHARED[name])[0] is bool
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=_SHARED[name], default=False if is_switch else None)


def _run(name: str, options: dict[str, Any]) -> None:
    from oddsmith.cli.views import show

    as_json, players = options.pop("json"), options.pop("players", None) or []
    if "checkpoint" in options:
        options["checkpoint"] = options["checkpoint"] or True
    if isinstance(options.get("player"), list):
        options["player"] = "+".join(options["player"])
    subject = options.pop("game" if "game" in options else "file")
    show(name, getattr(oddsmith, name)(subject, *players, **options), as_json)
