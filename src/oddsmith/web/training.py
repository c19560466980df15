"""The web app's training job."""

from pathlib import Path

from fastapi import HTTPException
from pydantic import BaseModel, Field

from oddsmith.core.errors import InputError, either
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import sealed
from oddsmith.core.storage.records import Json
from oddsmith.web.inputs import costly, game_of, kit_of
from oddsmith.web.messages import about_field
from oddsmith.web.models import MAX_SECONDS, TrainingIn
from oddsmith.web.view import JobKind
from oddsmith.workbench.jobs.training import Outputs, train
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.methods import load_method, suitable_methods
from oddsmith.workbench.players.names import trainer_class
from oddsmith.workbench.players.trained import load_trained
from oddsmith.workbench.results.base import with_deck
from oddsmith.workbench.scoring import grade_bot
from oddsmith.workbench.specs import Budget, MethodSpec, Output, RunSpec

PLAYER = "player"
LEAST_SECONDS = 0.01
NO_PLAYER_YET = "This job has no player yet. Wait a moment."


class _TrainingSoFar(TrainingIn):
    """A run that was given more time may have more in all than one request can ask for."""

    seconds: float = Field(gt=0)


class PlayersGrade(BaseModel):
    """How far a trained player is from perfect, worked out exactly."""

    regret: float = Field(description="What it gives up against best play in a round, for a bet of one.")
    chart_regret: float | None = Field(
        description="What it gives up against the best chart, or null if that does not apply."
    )


def player_file(folder: Path) -> Path | None:
    """A training job's player as it stands."""
    for path in (folder / f"{PLAYER}.checkpoint", folder / PLAYER):
        if path.exists():
            return path
    return None


def as_long_again(seconds: float) -> float:
    """The new total."""
    return seconds + min(seconds, MAX_SECONDS)


def grade_player(request: Json, folder: Path) -> PlayersGrade:
    player = player_file(folder)
    if player is None:
        raise HTTPException(404, NO_PLAYER_YET)
    with costly():
        kit = kit_of(_TrainingSoFar(**request))
        kit.require_judge("An exact grade")
        with sealed(folder):
            bot = load_trained(str(player), kit.as_graded())
        grade = grade_bot(kit, bot)
    return PlayersGrade(regret=grade.regret or 0.0, chart_regret=grade.chart_regret)


def _method_of(given: TrainingIn) -> MethodSpec:
    return MethodSpec.parse(given.method).with_settings(given.settings)


def _check_suits(name: str, kit: Kit) -> None:
    """The usual refusal also suggests players, which are not trained here."""
    trainer = trainer_class(name, kit)
    if trainer is not None and (objection := trainer.objection(kit.game)):
        others = suitable_methods(kit)
        fix = f"Choose {either(others)}." if others else "Nor can any other method that is installed."
        raise InputError(f"{name} cannot learn {kit.name}: {objection}. {fix}")


def _begin(given: TrainingIn) -> Json:
    with costly():
        kit = kit_of(given)
        given.seed = choose_seed(given.seed)
        with about_field("method"):
            _check_suits(_method_of(given).name, kit.as_graded())
        method = load_method(_method_of(given), kit.as_graded())
        best = kit.judge.best_chart() if kit.judge else None
    settings = {name: str(value).lower() for name, value in method.settings_record().items() if value is not None}
    title = f"{method.name} on {with_deck(given.game, kit.deck_name)}"
    return {"title": title, "best": best, "unit": method.unit, "settings": settings}


def _train(given: TrainingIn, folder: Path) -> Json:
    earlier = player_file(folder)
    spent = saved.header_of(earlier)["seconds"] if earlier else 0
    budget = Budget(seconds=max(given.seconds - spent, LEAST_SECONDS))
    outputs = Outputs(Output(folder / PLAYER))
    result = train(game_of(given), _method_of(given), budget, outputs, RunSpec(given.seed, threads=1, resume=True))
    return {"curve": result.curve}


TRAINING = JobKind("train", "Start a run that trains a player.", TrainingIn, _begin, _train, resumed_as=_TrainingSoFar)
