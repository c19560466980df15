"""`tune`: search a method's settings with Hyperopt, then score the winner again beside the defaults."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

from oddsmith.core import progress
from oddsmith.core.errors import InputError, unknown
from oddsmith.core.executor import Executor
from oddsmith.core.extras import require_extra
from oddsmith.core.parsing import parse_count, parse_spec
from oddsmith.core.rng import choose_seed, stream
from oddsmith.core.storage import fingerprint, records, saved
from oddsmith.core.storage.files import is_file, make_folder
from oddsmith.core.storage.records import Json
from oddsmith.workbench.document import command_line
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.learning.spaces import Space, parse_space, suggest
from oddsmith.workbench.learning.trials import Candidate, TryCandidate
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.methods import load_method
from oddsmith.workbench.players.names import SettingsForm, is_method, is_users_code, is_users_player, settings_form
from oddsmith.workbench.players.paths import note_files
from oddsmith.workbench.reports.saving import save_report
from oddsmith.workbench.reports.tuning import tuning_report
from oddsmith.workbench.results.base import plain
from oddsmith.workbench.results.tuning import Trial, Tuning
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.specs import Budget, GameSpec, MethodSpec, Output, RunSpec

WAVE = 4  # trials suggested from one history, so that they can run side by side
MAX_TRIALS = 10_000
TRIAL_SHARE = 0.5  # of the usual number of rounds for a score
FINAL_SHARE = 2
SUGGESTING, TRYING, FINAL = range(3)  # what a seed is for


class SearchSpec(NamedTuple):
    method: MethodSpec  # its own settings stay fixed
    trials: int
    space: Mapping[str, str] | None  # None for the method's usual one

    @classmethod
    def parse(cls, method: object, trials: int | str, space: str | Mapping[str, str] | None) -> "SearchSpec":
        wanted = parse_count(trials, "number of trials")
        if wanted > MAX_TRIALS:
            raise InputError(f"{wanted:,} trials are over the limit of {MAX_TRIALS:,}. Ask for fewer.")
        if isinstance(space, str):
            return cls(MethodSpec.parse(method), wanted, parse_spec(f"space:{space}").settings)
        return cls(MethodSpec.parse(method), wanted, space or None)


@fingerprint.recording()
def tune(game: GameSpec, search: SearchSpec, budget: Budget, out: Output, run: RunSpec) -> Tuning:
    """A search that is in the folder already goes on, unless `out.force` starts it again."""
    require_extra("tune", "deep", "hyperopt")
    executor = executor_on(run)
    folder = Path(out.path or "")
    path = folder / "trials.json"
    earlier = None
    if is_file(path) and (run.resume or not out.force):
        with fingerprint.recording():  # a search does not depend on its own record
            earlier = records.load(path, "search")
    seed = choose_seed(earlier.get("seed") if earlier and run.seed is None else run.seed)
    kit = load_kit(game, seed)
    searched = _settings_to_search(search, kit)
    if earlier and search.space is None and earlier.get("method") == search.method.text:
        # It goes on over its own ranges, though the method's usual ones may have changed since.
        searched = _settings_to_search(search._replace(space=earlier.get("space")), kit)
    if budget.seconds and is_users_player(search.method.as_player()):
        raise InputError(f"{search.method.name} is a player, so a trial is a number of rounds. Give -n, not --seconds.")
    header = {
        **kit.identity(),
        "method": search.method.text,
        "space": searched,
        "n": budget.n,
        "seconds": budget.seconds,
        "seed": seed,
    }
    done = _earlier_trials(path, earlier, header) if earlier else []
    resumed_from = len(done)
    space = parse_space(searched)
    report = make_folder(folder, "report.html", force=True) / "report.html"

    _ = kit.judge  # once, and not in each thread
    attempt = TryCandidate(kit, search.method, budget, TRIAL_SHARE, None if executor.remote else folder)
    with executor:
        # Trials that shared the cores would get less done in their time, and users' classes share `random`.
        takes_turns = budget.seconds or is_users_code(search.method.as_player())
        workers = executor.one_at_a_time() if takes_turns else executor
        with progress.task("Tuning", search.trials) as reached:
            for trial in _further_trials(workers, attempt, space, done, search.trials, seed):
                done.append(trial)
                records.save(path, "search", header | {"files": fingerprint.current().record(), "trials": plain(done)})
                reached(len(done))
        best, defaults = _score_again(workers, attempt, done, seed)

    result = Tuning(
        **kit.about(),
        best=best,
        defaults=defaults,
        trials=done,
        space=searched,
        resumed_from=resumed_from,
        seed=seed,
        report=str(report),
    )
    options = {
        "trials": search.trials,
        "space": ",".join(f"{key}={values}" for key, values in searched.items()) if search.space else None,
        "n": budget.n,
        "seconds": budget.seconds,
        **game.cards.options(),
        "seed": seed,
        "out": out.path,
    }
    command = command_line(["tune", game.text, search.method.text], options)
    save_report(tuning_report(kit, result, space, command), report)
    return result


def _settings_to_search(search: SearchSpec, kit: Kit) -> dict[str, str]:
    method = search.method
    known = _settings_form_of(method, kit)
    known.parse(method.name, method.settings)
    space = dict(known.space if search.space is None else search.space)
    for key in space:
        if not known.takes(key):
            raise unknown(f"setting of {method.name},", key, known.names())
    free = {key: values for key, values in space.items() if key not in method.settings}
    if not free:
        fix = "Name settings like --space 'key=0.1..10,other=a|b'."
        raise InputError(f"{method.name} has nothing left to tune. {fix}")
    note_files({**method.settings, **free}, known.file_settings)
    return free


def _settings_form_of(method: MethodSpec, kit: Kit) -> SettingsForm:
    """Of a player that has settings, such as a search or a user's own, or else of a method that suits the game."""
    player = method.as_player()
    form = settings_form(player, kit)
    if form is None or is_method(player, kit):
        load_method(method, kit.as_graded())  # for its refusals
    return cast(SettingsForm, form)


def _earlier_trials(path: Path, earlier: Json, header: Json) -> list[Trial]:
    with records.reading(path):
        saved.check_same(path, earlier, header)
        fingerprint.current().check_same(path, earlier.get("files"))
        return [Trial(**trial) for trial in earlier["trials"]]


def _further_trials(
    executor: Executor, attempt: TryCandidate, space: Space, done: list[Trial], wanted: int, seed: int
) -> Iterator[Trial]:
    """The caller adds each to `done`."""
    while len(done) < wanted:
        wave_start = len(done) // WAVE * WAVE
        history = [(trial.settings, trial.score) for trial in done[:wave_start]]
        candidates = []
        for number in range(len(done), min(wave_start + WAVE, wanted)):
            settings = suggest(space, history, _seed(seed, SUGGESTING, number))
            candidates.append(Candidate(settings, _seed(seed, TRYING, number)))
        yield from executor.map(attempt, candidates)


def _score_again(executor: Executor, attempt: TryCandidate, done: list[Trial], seed: int) -> list[Trial]:
    """The winner, which was partly lucky, and the defaults, on one fresh seed."""
    scored = [trial for trial in done if trial.score is not None]
    if not scored:
        raise InputError(f"Every trial failed. The last said: {done[-1].error}")
    winner = max(scored, key=lambda trial: trial.score or 0.0)
    fresh = _seed(seed, FINAL, 0)
    with progress.task("Scoring the winner again"):
        finalists = [Candidate(winner.settings, fresh), Candidate({}, fresh)]
        return list(executor.map(replace(attempt, share=FINAL_SHARE), finalists))


def _seed(seed: int, purpose: int, number: int) -> int:
    return int(stream(seed, purpose, number)[0] % 10**9)
