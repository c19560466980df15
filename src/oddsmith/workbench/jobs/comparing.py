"""`compare`: train every method that suits a game, score each beside the other players, and rank them."""

import time
from collections.abc import Sequence
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.extras import missing_extra
from oddsmith.core.judge import TooLarge
from oddsmith.core.rng import choose_seed
from oddsmith.workbench.document import command_line
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.league import league
from oddsmith.workbench.learning.runs import Run
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import load_player, player_named
from oddsmith.workbench.players.methods import load_method, suitable_methods
from oddsmith.workbench.players.names import is_method, varies_its_bet
from oddsmith.workbench.reports.comparison import comparison_report
from oddsmith.workbench.reports.saving import check_report, save_new_report, save_report
from oddsmith.workbench.results.comparing import Comparison, Meeting, Standing
from oddsmith.workbench.results.training import Training
from oddsmith.workbench.sampling.journals import Sampling
from oddsmith.workbench.scoring import grade_bot, score
from oddsmith.workbench.specs import Budget, GameSpec, MethodSpec, Output, PlayerSpec, RunSpec


def compare(
    game: GameSpec, players: Sequence[PlayerSpec], budget: Budget, league_games: int, out: Output, run: RunSpec
) -> Comparison:
    seed = choose_seed(run.seed)
    executor = Executor(run.threads)
    kit = load_kit(game, seed)
    check_report(out)
    everyone = _Players(kit, players, seed, executor)
    in_league = kit.game.contest and kit.game.score_unit > 0

    rows: list[Standing] = []
    meetings: list[Meeting] = []
    with progress.task("Comparing", len(everyone.methods) + len(everyone.bots)) as reached:
        if not in_league:
            for bot in everyone.bots:
                rows.append(everyone.score(bot))
                reached(len(rows))
        for method in everyone.methods:
            try:
                rows.append(everyone.train(method, budget))
            except TooLarge as reason:
                progress.note(f"{method.text} is left out. {reason}")
            reached(len(rows))
        if in_league:
            rows, meetings = everyone.play_league(league_games)
    rows.sort(key=lambda row: -row.ev if row.regret is None else row.regret)

    options = {**game.cards.options(), "n": budget.n, "seconds": budget.seconds, "seed": seed}
    if in_league:
        options["games"] = league_games
    command = command_line(["compare", game.text, *(player.label for player in players)], options)
    result = Comparison(
        **kit.about(),
        seed=seed,
        rows=rows,
        meetings=meetings,
        report="",  # until it is written
        curves={training.player: training.curve for training in everyone.trainings},
        _floor=kit.judge.best_chart_regret() if kit.judge else None,
    )
    report = comparison_report(kit, result, everyone.trainings, command)
    if out.path is None:
        result.report = str(save_new_report(report))
    else:
        result.report = str(Path(out.path))
        save_report(report, out.path)
    return result


class _Players:
    """All who take part: the ready-made players, and the methods as they are trained."""

    def __init__(self, kit: Kit, players: Sequence[PlayerSpec], seed: int, executor: Executor) -> None:
        if any(varies_its_bet(player, kit) for player in players):
            raise InputError("compare ranks play off the top, where there is nothing to count. Use simulate or count.")
        self.kit = kit
        self.seed = seed
        self.executor = executor
        graded = kit.as_graded()
        self.bots = [load_player(player, graded) for player in players if not is_method(player, kit)]
        baselines = [name for name in graded.baselines() if name != "optimal" or kit.judge is not None]
        self.bots += [player_named(name, graded) for name in baselines]
        usual = suitable_methods(graded)
        further = [player.as_method() for player in players if is_method(player, kit)]
        for method in further:
            load_method(method, graded)  # for its refusals
        # A user's method is the likeliest to fail, so it does not wait for the rest.
        self.methods = [method for method in further if method.text not in usual]
        self.methods += map(MethodSpec.parse, usual)
        self.trainings: list[Training] = []
        self.trained: list[Bot] = []
        if "dqn" not in usual and (reason := missing_extra("deep", "jax", "optax")):
            progress.note(f"dqn is left out: {reason}.")

    def score(self, bot: Bot) -> Standing:
        if self.kit.game.compiled and not bot.is_users:
            score(self.kit, bot, self.seed, self.executor, share=0)  # compile before the clock starts
        started = time.perf_counter()
        scored = score(self.kit, bot, self.seed, self.executor)
        return Standing.of(scored, time.perf_counter() - started)

    def train(self, method: MethodSpec, budget: Budget) -> Standing:
        run = Run(self.kit, method, self.seed, self.executor)
        run.name = method.text
        suits_method = budget.seconds or (budget.n and run.trainer.unit == "rounds")
        stopped = run.go(budget if suits_method else Budget(n=run.trainer.quick_budget))
        training = run.result(stopped)
        self.trainings.append(training)
        self.trained.append(run.bot())
        row = Standing.of(training.score)
        _add_training(row, training)
        return row

    def play_league(self, games: int) -> tuple[list[Standing], list[Meeting]]:
        bots = [*self.trained, *self.bots]
        rows, meetings = league(self.kit, bots, games, self.seed, self.executor)
        if self.kit.judge is not None:
            for row, bot in zip(rows, bots, strict=True):
                row.add_grade(grade_bot(self.kit, bot, Sampling(seed=self.seed, executor=self.executor)))
        for row, training in zip(rows, self.trainings, strict=False):
            _add_training(row, training)
        return rows, meetings


def _add_training(row: Standing, training: Training) -> None:
    row.seconds = training.seconds
    row.n = training.n
    row.unit = training.unit
