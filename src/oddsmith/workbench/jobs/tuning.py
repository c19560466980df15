"""`tune`: search a method's settings with Hyperopt, then score the winner again beside the defaults."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.shoes import Counts
from oddsmith.core import progress
from oddsmith.core.errors import InputError, unknown
from oddsmith.core.executor import Executor
from oddsmith.core.extras import require_extra
from oddsmith.core.parsing import parse_count, parse_spec
from oddsmith.core.protocol import Game
from oddsmith.core.rng import choose_seed, stream
from oddsmith.core.storage import fingerprint, records, saved
from oddsmith.core.storage.files import PathLike, is_file, make_folder
from oddsmith.workbench.jobs.training import parse_budget
from oddsmith.workbench.learning.spaces import parse_space, suggest
from oddsmith.workbench.learning.trials import Attempt, Trial
from oddsmith.workbench.loading import GameLike, load_game
from oddsmith.workbench.players.catalogue import PLAYER_SETTINGS
from oddsmith.workbench.players.methods import load_method
from oddsmith.workbench.players.paths import note_settings
from oddsmith.workbench.players.trained import identity, learning_game
from oddsmith.workbench.reports.document import command_line
from oddsmith.workbench.reports.saving import save_report
from oddsmith.workbench.reports.tuning import tuning_report
from oddsmith.workbench.results import GameResult, about, plain
from oddsmith.workbench.sampling.cluster import executor_on

WAVE = 4  # trials suggested from one history, so that they can run side by side
MAX_TRIALS = 10_000


@dataclass(kw_only=True)
class Tuning(GameResult):
    best: Trial  # scored again, with a fresh seed
    defaults: Trial  # with that same seed
    trials: list[Trial] = field(repr=False)
    space: dict[str, str]
    resumed_from: int
    seed: int
    report: str


@fingerprint.recording()
def tune(
    game: GameLike,
    method: str,
    *,
    out: PathLike,
    trials: int | str = 20,
    space: str | Mapping[str, str] | None = None,
    n: int | float | str | None = None,
    seconds: float | None = None,
    resume: bool = False,
    force: bool = False,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
) -> Tuning:
    """Try settings until the folder `out` holds so many `trials`. Each trains for `n` or `seconds`.

    Settings given in `method` stay fixed. A search that is there already goes on, unless `force` starts it again.
    """
    require_extra("tune", "deep", "hyperopt")
    wanted, budget = parse_count(trials, "number of trials"), parse_budget(n, seconds)
    executor = executor_on(threads, cluster)
    if wanted > MAX_TRIALS:
        raise InputError(f"{wanted:,} trials are over the limit of {MAX_TRIALS:,}. Ask for fewer.")
    path = Path(out) / "trials.json"
    with fingerprint.recording():  # a search does not depend on its own record
        earlier = records.load(path, "search") if is_file(path) and (resume or not force) else None
    seed = choose_seed(earlier.get("seed") if earlier and seed is None else seed)
    table = load_game(game, deck, shoe, seen, seed)
    searched = _space(method, table, space)
    header = {**identity(table), "method": method, "space": searched, "n": budget, "seconds": seconds, "seed": seed}
    note_settings(method)
    note_settings(f"space:{_typed(searched)}")
    with records.reading(path):
        if earlier:
            saved.check_same(path, earlier, header)
            fingerprint.current().check_same(path, earlier.get("files"))
        done = [Trial(**trial) for trial in earlier["trials"]] if earlier else []
    parsed, resumed_from = parse_space(searched), len(done)
    report = make_folder(out, "report.html", force=True) / "report.html"

    folder = None if executor.remote else path.parent
    with executor:
        # Trials that shared the cores would get less done in their time.
        runner = executor.one_at_a_time() if seconds else executor
        with progress.task("Tuning", wanted) as reached:
            attempt = Attempt(table, method, budget, seconds, 0.5, folder)
            for trial in _trials(runner, attempt, parsed, done, wanted, seed):
                done.append(trial)
                records.save(path, "search", header | {"files": fingerprint.current().record(), "trials": plain(done)})
                reached(len(done))
        if not (scored := [trial for trial in done if trial.score is not None]):
            raise InputError(f"Every trial failed. The last said: {done[-1].error}")
        winner = max(scored, key=lambda trial: trial.score or 0.0)
        with progress.task("Scoring the winner again"):
            jobs = [(settings, _seed(seed, 2, 0)) for settings in (winner.settings, {})]
            best, defaults = runner.map(Attempt(table, method, budget, seconds, 2, folder), jobs)

    found: dict[str, Any] = {"best": best, "defaults": defaults, "trials": done, "resumed_from": resumed_from}
    result = Tuning(**about(table), **found, space=searched, seed=seed, report=str(report))
    options = {"trials": wanted, "space": _typed(searched) if space else None, "n": budget, "seconds": seconds}
    command = command_line("tune", game, method, **options, deck=deck, shoe=shoe, seen=seen, seed=seed, out=out)
    save_report(tuning_report(table, result, parsed, command), report)
    return result


def _trials(
    executor: Executor, attempt: Attempt, space: dict[str, Any], done: list[Trial], wanted: int, seed: int
) -> Iterator[Trial]:
    """The caller adds each to `done`."""
    while len(done) < wanted:
        first = len(done) // WAVE * WAVE
        history = [(trial.settings, trial.score) for trial in done[:first]]
        numbers = range(len(done), min(first + WAVE, wanted))
        yield from executor.map(
            attempt, [(suggest(space, history, _seed(seed, 0, at)), _seed(seed, 1, at)) for at in numbers]
        )


def _typed(space: Mapping[str, str]) -> str:
    return ",".join(f"{key}={values}" for key, values in space.items())


def _seed(seed: int, *path: int) -> int:
    return int(stream(seed, *path)[0] % 10**9)


def _space(method: str, game: Game, given: str | Mapping[str, str] | None) -> dict[str, str]:
    name, fixed = parse_spec(method)
    record = PLAYER_SETTINGS.get(name) or type(load_method(method, learning_game(game)).settings)
    record.parse(name, fixed)
    space = parse_spec(f"space:{given}").settings if isinstance(given, str) else dict(given or record.space)
    for key in space:
        if key not in record.model_fields:
            raise unknown(f"setting of {name},", key, record.model_fields)
    if not (space := {key: values for key, values in space.items() if key not in fixed}):
        raise InputError(f"{name} has nothing left to tune. Name settings like --space 'key=0.1..10,other=a|b'.")
    return space
