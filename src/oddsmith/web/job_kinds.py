"""The long jobs that the web app runs: training, and those that games add."""

from pathlib import Path

from oddsmith.core.rng import choose_seed
from oddsmith.core.storage import saved
from oddsmith.core.storage.records import Json
from oddsmith.web.inputs import costly, game_of, kit_of
from oddsmith.web.models import TrainingIn
from oddsmith.web.view import JobKind, views
from oddsmith.workbench.jobs.training import Outputs, train
from oddsmith.workbench.players.methods import load_method
from oddsmith.workbench.specs import Budget, MethodSpec, Output, RunSpec

PLAYER = "player"
LEAST_SECONDS = 0.01


def player_file(folder: Path) -> Path | None:
    """A training job's player as it stands."""
    for path in (folder / f"{PLAYER}.checkpoint", folder / PLAYER):
        if path.exists():
            return path
    return None


def _method_of(given: TrainingIn) -> MethodSpec:
    return MethodSpec.parse(given.method).with_settings(given.settings)


def _begin_training(given: TrainingIn) -> Json:
    with costly():
        kit = kit_of(given)
        given.seed = choose_seed(given.seed)
        method = load_method(_method_of(given), kit.as_graded())
        best = kit.judge.best_chart() if kit.judge else None
    return {"title": f"{method.name} on {given.game}", "best": best, "unit": method.unit}


def _train(given: TrainingIn, folder: Path) -> Json:
    earlier = player_file(folder)
    spent = saved.header_of(earlier)["seconds"] if earlier else 0
    budget = Budget(seconds=max(given.seconds - spent, LEAST_SECONDS))
    outputs = Outputs(Output(folder / PLAYER))
    result = train(game_of(given), _method_of(given), budget, outputs, RunSpec(given.seed, threads=1, resume=True))
    return {"curve": result.curve}


TRAINING = JobKind("train", "Start a training run.", TrainingIn, _begin_training, _train)
JOB_KINDS: dict[str, JobKind] = {TRAINING.name: TRAINING}
for _view in views().values():
    JOB_KINDS.update({kind.name: kind for kind in _view.job_kinds})
