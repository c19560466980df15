"""`train`: learn a player and save it."""

from typing import NamedTuple

from oddsmith.core.errors import InputError
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import PathLike, remove
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.document import command_line
from oddsmith.workbench.kit_parts import Learned
from oddsmith.workbench.learning.checkpoints import prepare_checkpoint, read_checkpoint
from oddsmith.workbench.learning.runs import Run
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results.training import Training
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.specs import Budget, GameSpec, MethodSpec, Output, RunSpec


class Outputs(NamedTuple):
    player: Output
    slim: bool = False  # whether the player is saved without what resuming needs
    report: Output = Output()


@recording()
def train(game: GameSpec, method: MethodSpec, budget: Budget, outputs: Outputs, how: RunSpec) -> Training:
    executor = executor_on(how)
    check_report(outputs.report)
    checkpoint, resume_from = prepare_checkpoint(outputs.player, how.resume)
    earlier = read_checkpoint(resume_from) if resume_from else None
    seed = how.seed
    if earlier and seed is None:
        seed = earlier.header.get("seed")
    seed = choose_seed(seed)

    run = Run(load_kit(game, seed), method, seed, executor)
    if outputs.player.path is not None and (objection := run.trainer.saving_objection()):
        raise InputError(f"What {method.name} learns cannot be saved: {objection}. Leave out --out.")
    if resume_from and earlier:
        run.resume(resume_from, earlier)
    with executor:
        stopped = run.go(budget, checkpoint)
    if outputs.player.path is not None and checkpoint:
        saved.save(outputs.player.path, run.snapshot(outputs.slim))
        remove(checkpoint)

    result = run.result(stopped, outputs.player.name)
    if outputs.report.path is not None:
        options = {**game.cards.options(), "n": result.n, "seed": seed}
        _write_report(run, result, command_line(["train", game.text, method.text], options), outputs.report.path)
    return result


def _write_report(run: Run, result: Training, command: str, path: PathLike) -> None:
    from oddsmith.workbench.reports.comparison import training_report  # plots are slow to import

    learned = Learned(result.method, result.score, run.trainer.arrays().get("actions"), run.trainer.state_values())
    save_report(training_report(run.kit, result, learned, command), path)
