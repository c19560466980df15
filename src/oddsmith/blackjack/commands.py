"""The commands that only blackjack has. Each turns its arguments into records, and hands those to its job."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from oddsmith.blackjack import jobs
from oddsmith.blackjack.specs import (
    RISK,
    ROUNDS_PER_HOUR,
    TRIP_ROUNDS,
    Bets,
    EvolutionSpec,
    Indices,
    Ramp,
    ReplaySpec,
    RiskSpec,
    Spots,
    Tags,
)
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import parse_amount
from oddsmith.core.storage.files import PathLike
from oddsmith.workbench.options import (
    Checkpoint,
    Cluster,
    Command,
    Deck,
    Force,
    GameArgument,
    GameLike,
    Option,
    PlayerArgument,
    Resume,
    Seed,
    Seen,
    Shoe,
    Threads,
)
from oddsmith.workbench.specs import Cards, GameSpec, Number, Output, PlayerSpec, RunSpec

_PLAY = "The system"
_BETS = "Bets"
_RISK = "Risk"
Rounds = Annotated[Number | None, Option("Rounds to simulate; 200M by default.", flag="-n")]


def chart(
    game: GameArgument,
    player: PlayerArgument,
    *,
    out: Annotated[PathLike | None, Option("Save it as .csv, .md, .xlsx, .svg or .png.")] = None,
    force: Force = False,
    deck: Deck = None,
) -> "jobs.charting.ReadChart":
    """Show how a chart is read, and convert it.

    The player is a chart's file, or any that plays by a table.
    """
    return jobs.charting.chart(GameSpec.of(game, deck), PlayerSpec.parse(player), Output(out, force))


def replay(
    game: GameArgument,
    *,
    cards: Annotated[Cards, Option("In the order dealt: each seat, up card, each seat, hole card, draws.")],
    actions: Annotated[str | Iterable[str], Option('In order, such as "split double stand".')] = "",
    seats: Annotated[int, Option("How many seats play.", int)] = 1,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
) -> "jobs.replaying.Replay":
    """Play one round with given cards, and tell what happened.

    Offers are declined unless they are next among the `actions`.
    """
    return jobs.replaying.replay(GameSpec.of(game, deck, shoe, seen), ReplaySpec.parse(cards, actions, seats), seed)


def count(
    game: GameArgument,
    *,
    system: Annotated[
        PathLike, Option("hi-lo, ko, hi-opt-i, hi-opt-ii, omega-ii, zen, wong-halves or a file.", panel=_PLAY)
    ] = "hi-lo",
    tags: Annotated[Tags | None, Option("Your own tags, for A 2…9 T.", panel=_PLAY)] = None,
    bets: Annotated[Bets | None, Option("The table's limits, such as 10-150; 1-12 by default.", panel=_BETS)] = None,
    bankroll: Annotated[float | str | None, Option("Such as 10k; 400 minimum bets by default.", panel=_RISK)] = None,
    ramp: Annotated[
        Ramp | None, Option("Your own bets by count, such as 1:10,2:50,4:150, or a file.", panel=_BETS)
    ] = None,
    chip: Annotated[float | str | None, Option("Bets are multiples of it.", panel=_BETS)] = None,
    indices: Annotated[Indices | None, Option("all, none, the best N, or a table's file.", panel=_PLAY)] = None,
    insurance: Annotated[bool, Option("Use the insurance index.", panel=_PLAY)] = True,
    rounding: Annotated[str, Option("floor, truncate or round the true count.", panel=_PLAY)] = "floor",
    estimate: Annotated[str, Option("Decks left: exact, half or whole.", panel=_PLAY)] = "exact",
    wong: Annotated[int | None, Option("Sit out below this count.", int, panel=_BETS)] = None,
    spots: Annotated[Spots, Option("Hands played at once; or by count, like 1,1,2.", panel=_BETS)] = 1,
    rounds_per_hour: Annotated[float, Option("For the hourly figures.", float, panel=_RISK)] = ROUNDS_PER_HOUR,
    trip: Annotated[int | str, Option("Rounds in a trip.", panel=_RISK)] = TRIP_ROUNDS,
    goal: Annotated[float | str | None, Option("A win to stop at; by default the bankroll.", panel=_RISK)] = None,
    risk: Annotated[float, Option("The risk to size a bankroll for.", float, panel=_RISK)] = RISK,
    n: Rounds = None,
    out: Annotated[PathLike | None, Option("Write a report, .html or .pdf, with a card to print.")] = None,
    force: Force = False,
    checkpoint: Checkpoint = None,
    resume: Resume = False,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
    cluster: Cluster = None,
) -> "jobs.counting.CountResult":
    """What a count system wins and risks, with its indices and best bets.

    It simulates `n` rounds of a counter with the best ramp, or the one given.
    """
    from oddsmith.blackjack.players.plans import CounterSettings  # it brings in Pydantic

    counter = {
        "system": str(system),
        "tags": tags,
        "rounding": rounding,
        "estimate": estimate,
        "indices": indices,
        "insurance": insurance,
        "bets": bets,
        "chip": None if chip is None else parse_amount(chip, "chip"),
        "ramp": ramp,
        "wong": wong,
        "spots": spots,
    }
    return jobs.counting.count(
        GameSpec.of(game, deck, shoe, seen),
        CounterSettings.parse("count", counter),
        RiskSpec.parse(bankroll, rounds_per_hour, trip, goal, risk),
        n,
        Output(out, force),
        RunSpec(seed, threads, cluster, checkpoint, resume),
    )


def evolve_count(
    game: GameArgument,
    *,
    out: Annotated[PathLike | None, Option("Save the system, for count and counter to load.")] = None,
    level: Annotated[int, Option("The highest tag.", int)] = 1,
    balanced: Annotated[bool, Option("Whether the tags must sum to zero.", flag="--balanced/--unbalanced")] = True,
    indices: Annotated[int, Option("The most indices.", int)] = 22,
    index_values: Annotated[
        str | Sequence[int] | None, Option("The only counts that may be indices, such as 0,3,6.")
    ] = None,
    one_switch: Annotated[bool, Option("Each row of the chart changes at one count only.")] = False,
    bets: Annotated[Bets, Option("The table's limits.")] = "1-12",
    generations: Annotated[int, Option("Of 300 strategies each.", int)] = 100,
    n: Rounds = None,
    report: Annotated[PathLike | None, Option("Write an HTML report: SCORE against the amount to memorise.")] = None,
    resume: Resume = False,
    force: Force = False,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
    threads: Threads = None,
) -> "jobs.evolving_counts.EvolvedCount":
    """Breed a counting strategy that is easy to memorise.

    It evolves tags and indices, then plays `n` rounds with them and, on the same shoes, with Hi-Lo.
    """
    return jobs.evolving_counts.evolve_count(
        GameSpec.of(game, deck, shoe, seen),
        EvolutionSpec(level, balanced, indices, index_values, one_switch, bets, generations),
        n,
        Output(out, force),
        Output(report, force or resume),
        RunSpec(seed, threads, resume=resume),
    )


def rules(
    game: Annotated[GameLike | None, Option("Such as spanish21. With none, the shorthand.", metavar="[GAME]")] = None,
    *,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
) -> "jobs.explaining_rules.ExplainedRules | jobs.listing_rules.RuleList":
    """A blackjack game's rules in plain words, and what each is worth.

    With no game, it lists the rule shorthand, the presets and the decks.
    """
    if game is not None:
        return jobs.explaining_rules.explain_rules(GameSpec.of(game, deck, shoe, seen), seed)
    if deck is not None or shoe is not None or seen is not None:
        raise InputError("--deck, --shoe and --seen need a game. Name one, as in `oddsmith rules 6D`.")
    return jobs.listing_rules.list_rules()


COMMANDS = (
    Command(chart),
    Command(replay),
    Command(count),
    Command(evolve_count),
    Command(rules),
)
