"""The commands that any game gets. Each turns its arguments into records, and hands those to its job.

The first line of a docstring is the command's help.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated

from oddsmith.core.parsing import parse_count, parse_range
from oddsmith.core.storage.files import PathLike
from oddsmith.games import DEFAULT_GAME
from oddsmith.workbench import jobs
from oddsmith.workbench.options import (
    Checkpoint,
    Cluster,
    Deck,
    Force,
    GameArgument,
    GameLike,
    MethodLike,
    Option,
    PlayerArgument,
    PlayerLike,
    PlayerOrMethod,
    Resume,
    Seconds,
    Seed,
    Seen,
    Shoe,
    Threads,
    TrainingRounds,
)
from oddsmith.workbench.specs import (
    Budget,
    Cards,
    Counts,
    GameSpec,
    MethodSpec,
    Number,
    Output,
    PlayerSpec,
    PositionSpec,
    RunSpec,
    parse_rounds,
)


def compare(
    game: GameArgument = DEFAULT_GAME,
    *players: Annotated[PlayerOrMethod, Option("More players or methods to rank.", metavar="[PLAYER]...")],
    n: TrainingRounds = None,
    seconds: Seconds = None,
    games: Annotated[int | str, Option("How many games the league plays, in a contest that keeps score.")] = 700,
    out: Annotated[PathLike | None, Option("The file for the report; by default a new oddsmith-report.html.")] = None,
    force: Force = False,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
) -> "jobs.comparing.Comparison":
    """Train every method that suits the game, rank all players, and write a report.

    Each method gets `seconds`, or `n` rounds if it learns from rounds, or else a short budget of its own.
    A contest that keeps score is ranked by a league, which plays `games` games.
    """
    return jobs.comparing.compare(
        GameSpec.of(game, deck, shoe, seen),
        [PlayerSpec.parse(player) for player in players],
        Budget.parse(n, seconds),
        parse_count(games, "number of games", 20),
        Output(out, force),
        RunSpec(seed, threads),
    )


def solve(
    game: GameArgument,
    *,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
    out: Annotated[
        PathLike | None,
        Option("Save the best chart as .csv, .md, .xlsx, .svg or .png, or else the best player."),
    ] = None,
    force: Force = False,
) -> "jobs.solving.Solution":
    """Work out the exact value of a game, and its best chart or player.

    The result's `ev` is what one round is worth under best play. With `out`, the chart or the player is saved.
    """
    return jobs.solving.solve(GameSpec.of(game, deck, shoe, seen), Output(out, force), RunSpec(seed, threads))


def advise(
    game: GameArgument,
    *,
    cards: Annotated[Cards | None, Option('Your hand, such as "A 7".')] = None,
    up: Annotated[str | int | float | None, Option("The dealer's up card.")] = None,
    doubled: Annotated[int, Option("How many times the hand was doubled. Give those cards last.", int, least=0)] = 0,
    free: Annotated[bool, Option("The hand is the free one of a split. Give the split card first.")] = False,
    true_count: Annotated[float | None, Option("Give a card counter's play at this count.", float)] = None,
    position: Annotated[
        PathLike | Mapping[str, object] | None, Option("In a game with no cards, the position in JSON, or its file.")
    ] = None,
    player: Annotated[PlayerLike | None, Option("Ask this player, such as mcts:simulations=10000.")] = None,
    tree: Annotated[int, Option("Print this many levels of the search tree.", int, least=0)] = 0,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
) -> "jobs.advising.Advice":
    """Give the value of each legal action in a position.

    The values are exact where the game has a judge, and else those of its strongest player.
    With `player`, it gives that player's choice and, if it has any, its own values.
    With `true_count`, it gives a counter's choice, and the values in a shoe that is typical of that count.
    """
    return jobs.advising.advise(
        GameSpec.of(game, deck, shoe, seen),
        PositionSpec(cards, up, position, doubled, free, true_count),
        None if player is None else PlayerSpec.parse(player),
        tree,
        RunSpec(seed, threads),
    )


def grade(
    game: GameArgument,
    player: PlayerArgument,
    *,
    n: Annotated[Number | None, Option("Rounds to sample, for a player with no exact value.", flag="-n")] = None,
    by_decision: Annotated[bool, Option("Sample rounds even if the player has an exact value.")] = False,
    checkpoint: Checkpoint = None,
    resume: Resume = False,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
    cluster: Cluster = None,
) -> "jobs.grading.Grade":
    """Say what a player is worth, and list its costliest mistakes.

    The grade is exact for a player whose choice depends only on the situation. Any other plays `n` rounds,
    and each of its choices is charged what it gives up against best play.
    A card game is graded off the top of a fresh shoe, with a flat bet and no side bets.
    """
    return jobs.grading.grade(
        GameSpec.of(game, deck, shoe, seen),
        PlayerSpec.parse(player),
        parse_rounds(n),
        by_decision,
        RunSpec(seed, threads, cluster, checkpoint, resume),
    )


def simulate(
    game: GameArgument,
    *players: Annotated[PlayerLike, Option("One player for each seat.", metavar="PLAYER...", required=True)],
    n: Annotated[Number | None, Option("Rounds to play, such as 1e9, 10M or 10,000.", flag="-n")] = None,
    bets: Annotated[str | Sequence[float], Option("The least and the most that your own players may bet.")] = "1-12",
    checkpoint: Checkpoint = None,
    resume: Resume = False,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
    cluster: Cluster = None,
) -> "jobs.simulating.Simulation":
    """Play many rounds and count the money.

    One player sits in each seat. A shoe is dealt to the cut card.
    """
    return jobs.simulating.simulate(
        GameSpec.of(game, deck, shoe, seen),
        [PlayerSpec.parse(player) for player in players],
        parse_rounds(n),
        parse_range(bets, "bets"),
        RunSpec(seed, threads, cluster, checkpoint, resume),
    )


def train(
    game: GameArgument,
    method: Annotated[
        MethodLike,
        Option("A method from `oddsmith methods`, as name or name:key=value,…, or file.py:Class.", metavar="METHOD"),
    ],
    *,
    out: Annotated[PathLike | None, Option("Save the player here, for grade and simulate to load.")] = None,
    n: TrainingRounds = None,
    seconds: Seconds = None,
    resume: Annotated[bool, Option("Go on from --out or its checkpoint.")] = False,
    slim: Annotated[bool, Option("Save only the player, without what resuming needs.")] = False,
    report: Annotated[PathLike | None, Option("Write an HTML report: the curve, the policy and its values.")] = None,
    force: Force = False,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
    cluster: Cluster = None,
) -> "jobs.training.Training":
    """Learn a player. With no budget, the method's own rule stops it.

    `n` counts the rounds in all, those before a resumption included.
    """
    return jobs.training.train(
        GameSpec.of(game, deck, shoe, seen),
        MethodSpec.parse(method),
        Budget.parse(n, seconds),
        jobs.training.Outputs(Output(out, force), slim, Output(report, force)),
        RunSpec(seed, threads, cluster, resume=resume),
    )


def tune(
    game: GameArgument,
    method: Annotated[
        PlayerOrMethod, Option("A method, a search or file.py:Class. Settings given here stay fixed.", metavar="METHOD")
    ],
    *,
    out: Annotated[PathLike, Option("A folder for the trials and the report.")],
    trials: Annotated[int | str, Option("How many trials in all, counting those already in --out.")] = 20,
    space: Annotated[
        str | Mapping[str, str] | None, Option("What to search, such as 'rate=0.001..0.1,batch=64|256'.")
    ] = None,
    n: TrainingRounds = None,
    seconds: Seconds = None,
    resume: Annotated[bool, Option("Go on with the search in --out, as happens anyway.")] = False,
    force: Annotated[bool, Option("Drop the trials in --out, and start the search again.")] = False,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
    cluster: Cluster = None,
) -> "jobs.tuning.Tuning":
    """Search a method's settings with Hyperopt.

    It tries settings until the folder `out` holds `trials` of them. Each trial trains for `n` or `seconds`.
    A player of your own plays `n` rounds.
    """
    return jobs.tuning.tune(
        GameSpec.of(game, deck, shoe, seen),
        jobs.tuning.SearchSpec.parse(method, trials, space),
        Budget.parse(n, seconds),
        Output(out, force),
        RunSpec(seed, threads, cluster, resume=resume),
    )


def study(
    file: Annotated[PathLike, Option("A TOML file of games, decks, players, settings and seeds.", metavar="FILE")],
    *,
    out: Annotated[PathLike | None, Option("A folder for the cells, the CSV and the reports.")] = None,
    dry_run: Annotated[bool, Option("List the cells, and run none.")] = False,
    resume: Annotated[bool, Option("Keep finished cells, as happens anyway.")] = False,
    force: Annotated[bool, Option("Run finished cells again.")] = False,
    threads: Threads = None,
    cluster: Cluster = None,
) -> "jobs.studying.Study":
    """Run a grid of players and games, and write tables, plots and a report.

    `file` lists the grid. Cells that are finished in the folder `out` are kept, unless `force` runs them again.
    """
    return jobs.studying.study(file, Output(out, force), dry_run, RunSpec(threads=threads, cluster=cluster))


def mark(
    game: GameArgument,
    folder: Annotated[
        PathLike, Option("A folder with a .py file, a folder or a zip for each student.", metavar="FOLDER")
    ],
    *,
    n: Annotated[Number | None, Option("How many rounds each agent plays.", flag="-n")] = None,
    timeout: Annotated[float, Option("How many seconds each agent may take.", float)] = 60,
    memory: Annotated[float, Option("How many gigabytes each agent may use.", float)] = 2,
    agent: Annotated[str | None, Option("The name of the class to mark. By default it is found.")] = None,
    bets: Annotated[
        str | Sequence[float] | None, Option("Mark counting and betting too, within limits such as 1-8.")
    ] = None,
    out: Annotated[PathLike | None, Option("A folder for the gradebook and the pages.")] = None,
    force: Annotated[bool, Option("Run unchanged submissions again.")] = False,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Annotated[int | None, Option("How many agents run side by side; by default one a core.", int)] = None,
) -> "jobs.marking.Marking":
    """Grade a class's agents on the same deals, each in a process of its own.

    It guards against accidents and peeking, and not against hostile code.
    """
    return jobs.marking.mark(
        GameSpec.of(game, deck, shoe, seen),
        jobs.marking.MarkSpec.parse(folder, n, timeout, memory, agent, bets),
        Output(out, force),
        RunSpec(seed, threads),
    )


def mdp(
    game: GameLike,
    *,
    deck: PathLike | None = None,
    seed: int | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
) -> "jobs.listing.SolvableMDP":
    """List a game that is small enough as a Markov decision process.

    With a finite shoe, every card is drawn with the shares that the shoe has now.
    """
    return jobs.listing.mdp(GameSpec.of(game, deck, shoe, seen), seed)
