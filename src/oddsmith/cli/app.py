"""The commands. Each passes its options, by name, to the Python function of the same name."""

from typing import Annotated

from typer import Argument, Exit, Option, Typer

import oddsmith
from oddsmith.cli import counting
from oddsmith.cli.options import Budget, Deck, Game, Player, Seconds, Seed, Seen, Shoe, job

app = Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"oddsmith {oddsmith.__version__}")
        raise Exit


@app.callback()
def _main(
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    """Build players for games of chance, and see exactly how good they are. Start with `oddsmith compare`."""


@app.command()
@job("force deck shoe seen seed threads")
def compare(
    game: Game = "6D H17 DAS LS",
    players: Annotated[list[str] | None, Argument(metavar="[PLAYER]...", help="More players to rank.")] = None,
    n: Budget = None,
    seconds: Seconds = None,
    games: Annotated[str, Option(help="Of the Las Vegas league.")] = "700",
    out: Annotated[str | None, Option(help="The report; by default a new oddsmith-report.html.")] = None,
) -> None:
    """Train every method that suits the game, rank all players, and write a report."""


@app.command()
@job("force deck shoe seen seed threads")
def solve(
    game: Game,
    out: Annotated[str | None, Option(help="Save the best chart as .csv, .md, .xlsx, .svg or .png.")] = None,
) -> None:
    """The exact value of a blackjack game, and its best chart."""


@app.command()
@job("deck shoe seen seed threads")
def advise(
    game: Game,
    cards: Annotated[str | None, Option(help='Your hand, such as "A 7".')] = None,
    up: Annotated[str | None, Option(help="The dealer's up card.")] = None,
    position: Annotated[str | None, Option(help="A Las Vegas position, as a JSON file.")] = None,
    player: Annotated[str | None, Option(help="Ask this player, such as mcts:simulations=10000.")] = None,
    tree: Annotated[int, Option(min=0, help="Print so many levels of the search tree.")] = 0,
) -> None:
    """The value of each legal action in a position."""


@app.command()
@job("checkpoint resume deck shoe seen seed threads cluster")
def grade(
    game: Game,
    player: Player,
    n: Annotated[str | None, Option("-n", help="Rounds to sample, for a player with no exact value.")] = None,
    by_decision: Annotated[bool, Option("--by-decision", help="Sample even if there is an exact value.")] = False,
) -> None:
    """What a blackjack player is worth, and its costliest mistakes."""


@app.command()
@job("force deck")
def chart(
    game: Game,
    player: Player,
    out: Annotated[str | None, Option(help="Save it as .csv, .md, .xlsx, .svg or .png.")] = None,
) -> None:
    """Show how a chart is read, and convert it."""


@app.command()
@job("checkpoint resume deck shoe seen seed threads cluster")
def simulate(
    game: Game,
    players: Annotated[list[str], Argument(metavar="PLAYER...", help="One for each seat.")],
    n: Annotated[str | None, Option("-n", help="Rounds to play, such as 1e9, 10M or 10,000.")] = None,
    bets: Annotated[str, Option(help="The limits for your own players' bets.")] = "1-12",
) -> None:
    """Play many rounds and count the money."""


@app.command()
@job("deck shoe seen seed")
def replay(
    game: Game,
    cards: Annotated[str, Option(help="In the order dealt: each seat, up card, each seat, hole card, draws.")],
    actions: Annotated[str, Option(help='In order, such as "split double stand".')] = "",
    seats: Annotated[int, Option(help="How many seats play.")] = 1,
) -> None:
    """Play one round with given cards, and tell what happened."""


@app.command()
@job("force deck shoe seen seed threads cluster")
def train(
    game: Game,
    method: Annotated[str, Argument(metavar="METHOD", help="name or name:key=value,…; see `oddsmith methods`.")],
    out: Annotated[str | None, Option(help="Save the player here, for grade and simulate to load.")] = None,
    n: Budget = None,
    seconds: Seconds = None,
    resume: Annotated[bool, Option("--resume", help="Go on from --out or its checkpoint.")] = False,
    slim: Annotated[bool, Option("--slim", help="Save only the player, without what resuming needs.")] = False,
    report: Annotated[str | None, Option(help="Write an HTML report: the curve, the policy and its values.")] = None,
) -> None:
    """Learn a player. With no budget, the method's own rule stops it."""


@app.command()
@job("deck shoe seen seed threads cluster")
def tune(
    game: Game,
    method: Annotated[str, Argument(metavar="METHOD", help="A method or a search. Settings given here stay fixed.")],
    out: Annotated[str, Option(help="A folder for the trials and the report.")],
    trials: Annotated[str, Option(help="How many in all.")] = "20",
    space: Annotated[str | None, Option(help="What to search, such as 'rate=0.001..0.1,batch=64|256'.")] = None,
    n: Budget = None,
    seconds: Seconds = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the search in --out, as happens anyway.")] = False,
    force: Annotated[bool, Option("--force", help="Start the search again.")] = False,
) -> None:
    """Search a method's settings with Hyperopt."""


@app.command()
@job("threads cluster")
def study(
    file: Annotated[str, Argument(metavar="FILE", help="A TOML file of games, decks, players, settings and seeds.")],
    out: Annotated[str | None, Option(help="A folder for the cells, the CSV and the reports.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the cells, and run none.")] = False,
    resume: Annotated[bool, Option("--resume", help="Keep finished cells, as happens anyway.")] = False,
    force: Annotated[bool, Option("--force", help="Run finished cells again.")] = False,
) -> None:
    """Run a grid of players and games, and write tables, plots and a report."""


app.command()(counting.count)
app.command()(counting.evolve_count)


@app.command()
def play(
    game: Game,
    players: Annotated[list[str] | None, Argument(metavar="[PLAYER]...", help="One a seat; human is you.")] = None,
    n: Annotated[int | None, Option("-n", min=1, help="Stop after so many rounds.")] = None,
    hints: Annotated[bool, Option("--hints", help="Show each action's value before every move.")] = False,
    delay: Annotated[float | None, Option(min=0, max=60, help="Seconds between players' moves.")] = None,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
) -> None:
    """Play in the terminal, or watch any players."""
    from oddsmith.cli.terminal import open_table

    open_table(game, players or [], n, hints, delay, deck, shoe, seen, seed)


@app.command()
def serve(
    players: Annotated[
        list[str] | None, Argument(metavar="[PLAYER]...", help="Your own, to offer at the tables.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, Option(help="Where to listen. Anyone who can reach it can use it.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, Option(help="Another name that browsers may use for it.")] = None,
) -> None:
    """Open the web app: play, watch, step back and see why."""
    from oddsmith.core.extras import require_extra

    require_extra("serve", "web", "fastapi", "uvicorn")
    from oddsmith.web import server

    server.serve(players or [], host, port, allow_host or [])


@app.command()
def rules() -> None:
    """List blackjack's rule shorthand, presets and decks."""
    from oddsmith.cli.listings import list_rules

    list_rules()


@app.command()
def methods() -> None:
    """List the methods and their settings."""
    from oddsmith.cli.listings import list_methods

    list_methods()
