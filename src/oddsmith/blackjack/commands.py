"""The commands that only blackjack has. Each turns its arguments into records, and hands those to its job."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from oddsmith.blackjack import jobs
from oddsmith.blackjack.count_specs import RISK, ROUNDS_PER_HOUR, TRIP_ROUNDS, Outputs, RiskSpec, Sizing
from oddsmith.blackjack.specs import (
    Bets,
    EvolutionSpec,
    Indices,
    Ramp,
    ReplaySpec,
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
    Usual,
)
from oddsmith.workbench.specs import Cards, GameSpec, Number, Output, PlayerSpec, RunSpec

_PLAY = "The system"
_BETS = "Bets"
_RISK = "Risk"
Rounds = Annotated[Number | None, Option("Rounds to simulate; 200M by default.", flag="-n")]
Bankroll = Annotated[
    Number | None, Option("Your money, such as 10k. A new count assumes 400 minimum bets.", panel=_RISK)
]
OwnRamp = Annotated[Ramp | None, Option("Your own bets by count, such as 1:10,2:50,4:150, or a file.", panel=_BETS)]
Chip = Annotated[Number | None, Option("The smallest chip. Bets are multiples of it.", panel=_BETS)]
Wong = Annotated[int | str | None, Option("Sit out below this count. Give best to have it found.", panel=_BETS)]
Kelly = Annotated[Number | None, Option("Bet for the most growth, at this fraction of Kelly.", panel=_BETS)]
MaxRisk = Annotated[Number | None, Option("Bet for the highest win within this risk, such as 5%.", panel=_BETS)]
Spread = Annotated[Number | None, Option("The top bet is at most this many times the lowest.", panel=_BETS)]
Goal = Annotated[Number | None, Option("A win to stop at; by default the bankroll.", panel=_RISK)]
Report = Annotated[PathLike | None, Option("Write a report, .html or .pdf, with a card to print.")]
Save = Annotated[PathLike | None, Option("Keep the finished count, for `oddsmith ask`.")]
_HOURLY = Option("The table's pace: 100 rounds alone, and fewer with other players.", float, panel=_RISK)
_TRIP = Option("How many rounds a trip lasts, for its risk of ruin.", panel=_RISK)
_RISK_WANTED = Option("Say what bankroll has this risk of ruin. It changes no bet.", panel=_RISK)
_USUAL_PACE = Usual(ROUNDS_PER_HOUR)


def chart(
    game: GameArgument,
    player: PlayerArgument,
    *,
    out: Annotated[PathLike | None, Option("Save the chart as .csv, .md, .xlsx, .svg or .png.")] = None,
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
    actions: Annotated[str | Iterable[str], Option('The actions in order, such as "split double stand".')] = "",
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
        PathLike,
        Option(
            "The count system: hi-lo, ko, red-7, hi-opt-i, hi-opt-ii, omega-ii, zen, wong-halves or a file.",
            panel=_PLAY,
        ),
    ] = "hi-lo",
    tags: Annotated[Tags | None, Option("Your own tags, for A 2…9 T.", panel=_PLAY)] = None,
    bets: Annotated[Bets | None, Option("The table's limits, such as 10-150; 1-12 by default.", panel=_BETS)] = None,
    bankroll: Bankroll = None,
    ramp: OwnRamp = None,
    chip: Chip = None,
    kelly: Kelly = None,
    max_risk: MaxRisk = None,
    spread: Spread = None,
    indices: Annotated[
        Indices | None, Option("The index plays: all, none, the best N, or a file.", panel=_PLAY)
    ] = None,
    insurance: Annotated[bool, Option("Take insurance when the count reaches its index.", panel=_PLAY)] = True,
    rounding: Annotated[str, Option("How the true count is rounded: floor, truncate or round.", panel=_PLAY)] = "floor",
    estimate: Annotated[str, Option("How the decks left are judged: exact, half or whole.", panel=_PLAY)] = "exact",
    side_count: Annotated[str | None, Option("Give ace to count the aces apart, for the bet.", panel=_PLAY)] = None,
    initial_count: Annotated[float | None, Option("Where an unbalanced count starts.", float, panel=_PLAY)] = None,
    wong: Wong = None,
    leave: Annotated[int | None, Option("Once seated, get up below this count.", int, panel=_BETS)] = None,
    others: Annotated[int, Option("How many other players share the table.", int)] = 0,
    spots: Annotated[Spots, Option("How many hands to play, or a list by count such as 1,1,2.", panel=_BETS)] = 1,
    rounds_per_hour: Annotated[float, _HOURLY] = _USUAL_PACE,
    trip: Annotated[int | str, _TRIP] = TRIP_ROUNDS,
    goal: Goal = None,
    risk: Annotated[Number, _RISK_WANTED] = RISK,
    n: Rounds = None,
    out: Report = None,
    save: Save = None,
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
    """Say what a count system wins and risks, with its indices and best bets.

    It simulates `n` rounds of a counter with the ramp that is given, or sized to the bankroll, or else the one
    with the highest SCORE.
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
        "leave": leave,
        "side_count": side_count,
        "initial_count": initial_count,
        "others": others or None,
    }
    pace = None if isinstance(rounds_per_hour, Usual) else rounds_per_hour
    risks = {"bankroll": bankroll, "rounds_per_hour": pace, "trip": trip, "goal": goal, "risk": risk}
    return jobs.counting.count(
        GameSpec.of(game, deck, shoe, seen),
        CounterSettings.parse("count", counter),
        Sizing().changed(kelly, max_risk, spread),
        RiskSpec().changed(risks),
        n,
        Outputs(Output(out, force), Output(save, force)),
        RunSpec(seed, threads, cluster, checkpoint, resume),
    )


def ask(
    count: Annotated[object, Option("The file that `oddsmith count --save` wrote.", metavar="FILE")],
    *,
    bets: Annotated[Bets | None, Option("The table's limits, such as 10-150.", panel=_BETS)] = None,
    bankroll: Bankroll = None,
    ramp: OwnRamp = None,
    chip: Chip = None,
    kelly: Kelly = None,
    max_risk: MaxRisk = None,
    spread: Spread = None,
    wong: Wong = None,
    rounds_per_hour: Annotated[float | None, _HOURLY] = None,
    trip: Annotated[int | str | None, _TRIP] = None,
    goal: Goal = None,
    risk: Annotated[Number | None, _RISK_WANTED] = None,
    out: Report = None,
    save: Save = None,
    force: Force = False,
) -> "jobs.asking.AskedCount":
    """Ask a finished count again, with other bets or another bankroll.

    `count` is what `count` returned, or its saved file. An option that is left out stays as it was, and `none`
    takes one away. Nothing is simulated, so the answer comes at once.
    """
    changes = jobs.asking.Changes(bets, ramp, chip, wong, kelly, max_risk, spread)
    risks = {"bankroll": bankroll, "rounds_per_hour": rounds_per_hour, "trip": trip, "goal": goal, "risk": risk}
    return jobs.asking.ask(count, changes, risks, Outputs(Output(out, force), Output(save, force)))


def evolve_count(
    game: GameArgument,
    *,
    out: Annotated[PathLike | None, Option("Save the system, for count and counter to load.")] = None,
    level: Annotated[int, Option("The largest tag: 2 allows tags from -2 to +2.", int)] = 1,
    balanced: Annotated[bool, Option("Whether the tags must sum to zero.", flag="--balanced/--unbalanced")] = True,
    indices: Annotated[int, Option("The most indices that the system may have.", int)] = 22,
    index_values: Annotated[
        str | Sequence[int] | None, Option("The only counts that may be indices, such as 0,3,6.")
    ] = None,
    one_switch: Annotated[bool, Option("Each row of the chart changes at one count only.")] = False,
    side_count: Annotated[str | None, Option("Give ace to let it count the aces apart, if that wins more.")] = None,
    bets: Annotated[Bets, Option("The table's limits, such as 10-150.")] = "1-12",
    generations: Annotated[int, Option("How many generations to breed, each of 300 systems.", int)] = 100,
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
        EvolutionSpec(level, balanced, indices, index_values, one_switch, bets, generations, side_count),
        n,
        Output(out, force),
        Output(report, force or resume),
        RunSpec(seed, threads, resume=resume),
    )


def rules(
    game: Annotated[
        GameLike | None, Option("A game such as spanish21. With none, list the shorthand.", metavar="[GAME]")
    ] = None,
    *,
    deck: Deck = None,
    shoe: Shoe = None,
    seen: Seen = None,
    seed: Seed = None,
) -> "jobs.explaining_rules.ExplainedRules | jobs.listing_rules.RuleList":
    """Put a blackjack game's rules in plain words, and say what each is worth.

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
    Command(ask, is_quick=True),
    Command(evolve_count),
    Command(rules),
)
