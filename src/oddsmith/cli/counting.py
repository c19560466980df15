"""The counting commands."""

from typing import Annotated

from typer import Option

from oddsmith.cli.options import Game, job

Rounds = Annotated[str | None, Option("-n", help="Rounds to simulate; 200M by default.")]
_PLAY, _BETS, _RISK = "The system", "Bets", "Risk"


@job("checkpoint resume force deck shoe seen seed threads cluster")
def count(
    game: Game,
    system: Annotated[
        str, Option(help="hi-lo, ko, hi-opt-i, hi-opt-ii, omega-ii, zen, wong-halves or a file.", rich_help_panel=_PLAY)
    ] = "hi-lo",
    tags: Annotated[str | None, Option(help="Your own tags, for A 2…9 T.", rich_help_panel=_PLAY)] = None,
    indices: Annotated[
        str | None, Option(help="all, none, the best N, or a table's file.", rich_help_panel=_PLAY)
    ] = None,
    insurance: Annotated[bool, Option(help="Use the insurance index.", rich_help_panel=_PLAY)] = True,
    rounding: Annotated[str, Option(help="floor, truncate or round the true count.", rich_help_panel=_PLAY)] = "floor",
    estimate: Annotated[str, Option(help="Decks left: exact, half or whole.", rich_help_panel=_PLAY)] = "exact",
    bets: Annotated[
        str | None, Option(help="The table's limits, such as 10-150; 1-12 by default.", rich_help_panel=_BETS)
    ] = None,
    ramp: Annotated[
        str | None, Option(help="Your own bets by count, such as 1:10,2:50,4:150, or a file.", rich_help_panel=_BETS)
    ] = None,
    chip: Annotated[str | None, Option(help="Bets are multiples of it.", rich_help_panel=_BETS)] = None,
    wong: Annotated[int | None, Option(help="Sit out below this count.", rich_help_panel=_BETS)] = None,
    spots: Annotated[str, Option(help="Hands played at once; or by count, like 1,1,2.", rich_help_panel=_BETS)] = "1",
    bankroll: Annotated[
        str | None, Option(help="Such as 10k; 400 minimum bets by default.", rich_help_panel=_RISK)
    ] = None,
    rounds_per_hour: Annotated[float, Option(help="For the hourly figures.", rich_help_panel=_RISK)] = 100,
    trip: Annotated[str, Option(help="Rounds in a trip.", rich_help_panel=_RISK)] = "10,000",
    goal: Annotated[
        str | None, Option(help="A win to stop at; by default the bankroll.", rich_help_panel=_RISK)
    ] = None,
    risk: Annotated[float, Option(help="The risk to size a bankroll for.", rich_help_panel=_RISK)] = 0.05,
    n: Rounds = None,
    out: Annotated[str | None, Option(help="Write a report, .html or .pdf, with a card to print.")] = None,
) -> None:
    """What a count system wins and risks, with its indices and best bets."""


@job("resume force deck shoe seen seed threads")
def evolve_count(
    game: Game,
    out: Annotated[str | None, Option(help="Save the system, for count and counter to load.")] = None,
    level: Annotated[int, Option(help="The highest tag.")] = 1,
    balanced: Annotated[bool, Option("--balanced/--unbalanced", help="Whether the tags must sum to zero.")] = True,
    indices: Annotated[int, Option(help="The most indices.")] = 22,
    index_values: Annotated[str | None, Option(help="The only counts that may be indices, such as 0,3,6.")] = None,
    one_switch: Annotated[
        bool, Option("--one-switch", help="Each row of the chart changes at one count only.")
    ] = False,
    bets: Annotated[str, Option(help="The table's limits.")] = "1-12",
    generations: Annotated[int, Option(help="Of 300 strategies each.")] = 100,
    n: Rounds = None,
    report: Annotated[str | None, Option(help="Write an HTML report: SCORE against the amount to memorise.")] = None,
) -> None:
    """Breed a counting strategy that is easy to memorise."""
