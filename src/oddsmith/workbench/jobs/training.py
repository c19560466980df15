"""`train`: learn a player and save it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.shoes import Counts
from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.parsing import check_seconds, parse_count
from oddsmith.core.protocol import Game
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import PathLike, check_writable, is_file, remove
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.jobs.grading import Grade
from oddsmith.workbench.jobs.simulating import SeatResult
from oddsmith.workbench.learning.runs import Point, Run, read_checkpoint
from oddsmith.workbench.learning.scoring import score
from oddsmith.workbench.loading import GameLike, load_game
from oddsmith.workbench.players.methods import load_method
from oddsmith.workbench.players.trained import learning_game
from oddsmith.workbench.reports.document import command_line
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results import GameResult, about
from oddsmith.workbench.sampling.cluster import executor_on


@dataclass(kw_only=True)
class Training(GameResult):
    """It also has the attributes of its score: a `Grade` in blackjack, and a `SeatResult` elsewhere."""

    method: str
    settings: dict[str, Any]
    seed: int
    out: str | None
    n: int
    unit: str  # what `n` counts
    resumed_from: int
    seconds: float
    stopped: str  # why
    curve: list[Point] = field(repr=False)
    _grade: Grade | SeatResult
    _seats: int = 1

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._grade, name):
            raise AttributeError(f"A training result has no attribute {name!r}")
        return getattr(self._grade, name)

    def to_dict(self) -> dict[str, Any]:
        return self._grade.to_dict() | super().to_dict()


@recording()
def train(
    game: GameLike,
    method: str,
    *,
    out: PathLike | None = None,
    n: int | float | str | None = None,
    seconds: float | None = None,
    resume: bool = False,
    slim: bool = False,
    report: PathLike | None = None,
    force: bool = False,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
) -> Training:
    """Learn until `n` rounds in all are played or for `seconds`, or else until the method's own rule stops it."""
    budget, executor = parse_budget(n, seconds), executor_on(threads, cluster)
    if report is not None:
        check_report(report, force)
    checkpoint, source = prepare_checkpoint(out, resume, force)
    earlier = read_checkpoint(source) if source else None
    seed = choose_seed(earlier.header.get("seed") if earlier and seed is None else seed)
    table = load_game(game, deck, shoe, seen, seed)
    run = new_run(table, method, seed, executor)
    if source and earlier:
        run.resume(source, earlier)
    resumed_from = run.learner.n
    with executor:
        stopped = run.go(budget, seconds, checkpoint)
    if out is not None and checkpoint:
        saved.save(out, run.snapshot(slim))
        remove(checkpoint)
    result = training_result(table, run, stopped, Executor(threads), out, resumed_from)
    if report is not None:
        from oddsmith.workbench.reports.comparison import training_report  # plots are slow to import

        command = command_line("train", game, method, deck=deck, shoe=shoe, seen=seen, n=result.n, seed=seed)
        actions, values = run.learner.arrays().get("actions"), run.learner.state_values()
        save_report(training_report(table, result, actions, values, command), report)
    return result


def parse_budget(n: int | float | str | None, seconds: float | None) -> int | None:
    check_seconds(seconds)
    if n is not None and seconds is not None:
        raise InputError("Both -n and --seconds were given. Keep one.")
    return None if n is None else parse_count(n, "budget")


def new_run(game: Game, method: str, seed: int, executor: Executor, reviewed: bool = True) -> Run:
    """Unless it is `reviewed`, its curve holds no scores."""

    def review(bot: Bot) -> Point:
        with progress.quietly():
            scored = score(game, bot, seed, Executor(executor.threads), share=0.05)
        fields = ("ev", "regret") if isinstance(scored, Grade) else ("ev", "win_rate", "ci95")
        return {name: getattr(scored, name) for name in fields if getattr(scored, name) is not None}

    learned = learning_game(game)
    return Run(learned, load_method(method, learned), seed, executor, review if reviewed else lambda _: {})


def training_result(
    game: Game, run: Run, stopped: str, executor: Executor, out: PathLike | None = None, resumed_from: int = 0
) -> Training:
    return Training(
        **about(game),
        method=run.method.name,
        settings=run.method.settings.model_dump(mode="json"),
        seed=run.seed,
        out=None if out is None else str(out),
        n=run.learner.n,
        unit=run.learner.unit,
        resumed_from=resumed_from,
        seconds=run.seconds,
        stopped=stopped,
        curve=run.full_curve(),
        _seats=game.seats,
        _grade=score(game, run.bot(), run.seed + 1, executor),
    )


def prepare_checkpoint(out: PathLike | None, resume: bool, force: bool) -> tuple[Path | None, Path | None]:
    """Where checkpoints go, and the file to resume from, if there is one."""
    if out is None:
        if resume:
            raise InputError("--resume needs the run's file. Give it with --out.")
        return None, None
    checkpoint = Path(f"{check_writable(out, force or resume)}.checkpoint")
    if is_file(checkpoint) and not (resume or force):
        raise InputError(f"{checkpoint} holds a stopped run. Add --resume to go on with it, or --force to start again.")
    check_writable(checkpoint, force=True)
    return checkpoint, next((path for path in (checkpoint, Path(out)) if resume and is_file(path)), None)
