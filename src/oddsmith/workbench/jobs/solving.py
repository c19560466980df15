"""`solve`: a game's exact value and its best chart or player."""

from oddsmith.core.executor import Executor
from oddsmith.core.rng import choose_seed
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.results.answers import Solution
from oddsmith.workbench.results.base import with_deck
from oddsmith.workbench.specs import GameSpec, Output, RunSpec


def solve(game: GameSpec, out: Output, run: RunSpec) -> Solution:
    Executor(run.threads)  # one thread is enough, but the count must make sense
    kit = load_kit(game, choose_seed(run.seed))
    out.check()
    judge = kit.require_judge("solve")
    if out.path is not None:
        judge.save_best(out.path, with_deck(kit.name, kit.deck_name), kit.identity())
    return Solution(**kit.about(), ev=judge.optimum, out=out.name, _judge=judge)
