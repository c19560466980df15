"""`compare`: train every method that suits a game, score each beside the other players, and rank them."""

import time
from collections.abc import Callable, Sequence
from functools import partial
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
from oddsmith.workbench.side_by_side import Job, SideBySide, Work
from oddsmith.workbench.specs import Budget, GameSpec, MethodSpec, Output, PlayerSpec, RunSpec

LIGHT_BUDGET = 5_000_000  # rounds, up to which training takes less time than compiling


def compare(
    game: GameSpec, players: Sequence[PlayerSpec], budget: Budget, league_games: int, out: Output, run: RunSpec
) -> Comparison:
    seed = choose_seed(run.seed)
    executor = Executor(run.threads)
    kit = load_kit(game, seed)
    check_report(out)
    everyone = _Players(kit, players, budget, seed, executor)
    in_league = kit.game.contest and kit.game.score_unit > 0

    meetings: list[Meeting] = []
    with progress.task("Comparing", everyone.count) as reached:
        if in_league:
            rows, meetings = everyone.play_league(league_games, reached)
        elif _is_all_ours(kit) and executor.threads > 1 and not budget.seconds:
            rows = everyone.side_by_side(reached)
        else:  # a user's code may not be safe to share, and a budget in seconds should buy each the whole machine
            rows = everyone.one_by_one(reached)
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


def _is_all_ours(kit: Kit) -> bool:
    """A user's kit may put a judge of its own around a built-in game."""
    return kit.game.built_in and type(kit).__module__.startswith("oddsmith.")


class _Players:
    """All who take part: the ready-made players, and the methods as they are trained."""

    def __init__(self, kit: Kit, players: Sequence[PlayerSpec], budget: Budget, seed: int, executor: Executor) -> None:
        if any(varies_its_bet(player, kit) for player in players):
            raise InputError("compare ranks play off the top, where there is nothing to count. Use simulate or count.")
        self.kit = kit
        self.budget = budget
        self.seed = seed
        self.executor = executor
        graded = kit.as_graded()
        self.given = [load_player(player, graded) for player in players if not is_method(player, kit)]
        self.baselines = [name for name in graded.baselines() if name != "optimal" or kit.judge is not None]

        usual = suitable_methods(graded)
        further = [player.as_method() for player in players if is_method(player, kit)]
        for method in further:
            load_method(method, graded)  # for its refusals
        self.further_methods = [method for method in further if method.text not in usual]
        self.usual_methods = [MethodSpec.parse(name) for name in usual]
        # A user's method is the likeliest to fail, so it does not wait for the rest.
        self.methods = [*self.further_methods, *self.usual_methods]
        self.count = len(self.given) + len(self.baselines) + len(self.methods)

        self.trained: dict[int, tuple[Training, Bot]] = {}  # by the method's `id`, since two may share a name
        if "dqn" not in usual and (reason := missing_extra("deep", "jax", "optax")):
            progress.note(f"dqn is left out: {reason}.")

    @property
    def trainings(self) -> list[Training]:
        return [training for training, _ in self._trained_in_order()]

    def one_by_one(self, reached: Callable[[int], None]) -> list[Standing]:
        jobs = [partial(self._scoring, bot) for bot in [*self.given, *self._baseline_bots()]]
        jobs += [partial(self._training, method, self.executor) for method in self.methods]
        return _standings(_one_by_one(jobs, reached))

    def side_by_side(self, reached: Callable[[int], None]) -> list[Standing]:
        """What the user brought goes first and alone, since it may be plain Python that shares the `random` module."""
        jobs = [partial(self._scoring, bot) for bot in self.given]
        jobs += [partial(self._training, method, self.executor) for method in self.further_methods]
        brought = _one_by_one(jobs, reached)

        share = Executor(max(1, self.executor.threads // len(self.usual_methods)))
        is_light = self.budget.n is not None and self.budget.n <= LIGHT_BUDGET
        with SideBySide[Standing | None](self.kit.game, self.executor.threads, is_light) as crew:
            # The methods take longest, so they start first. Meanwhile this thread gets the judge ready.
            # Scoring is cut into chunks, which at the end fill whichever cores are free.
            trainings = [crew.add(partial(self._training, method, share)) for method in self.usual_methods]
            scorings = [crew.add(partial(self._scoring, bot)) for bot in self._baseline_bots()]
            rest = crew.finish([*scorings, *trainings], lambda done: reached(len(brought) + done))

        given, further = brought[: len(self.given)], brought[len(self.given) :]
        scored, trained = rest[: len(scorings)], rest[len(scorings) :]
        return _standings([*given, *scored, *further, *trained])  # which is the order of those that tie

    def play_league(self, games: int, reached: Callable[[int], None]) -> tuple[list[Standing], list[Meeting]]:
        ready_made = [*self.given, *self._baseline_bots()]
        _one_by_one([partial(self._training, method, self.executor) for method in self.methods], reached)
        bots = [bot for _, bot in self._trained_in_order()] + ready_made
        rows, meetings = league(self.kit, bots, games, self.seed, self.executor)
        if self.kit.judge is not None:
            for row, bot in zip(rows, bots, strict=True):
                row.add_grade(grade_bot(self.kit, bot, Sampling(seed=self.seed, executor=self.executor)))
        for row, training in zip(rows, self.trainings, strict=False):
            _add_training(row, training)
        return rows, meetings

    def _baseline_bots(self) -> list[Bot]:
        graded = self.kit.as_graded()
        return [player_named(name, graded) for name in self.baselines]

    def _trained_in_order(self) -> list[tuple[Training, Bot]]:
        return [self.trained[id(method)] for method in self.methods if id(method) in self.trained]

    def _scoring(self, bot: Bot) -> Work[Standing | None]:
        if self.kit.game.compiled and not bot.is_users:
            score(self.kit, bot, self.seed, Executor(1), share=0)  # compile before the clock starts
        return partial(self._score, bot)

    def _score(self, bot: Bot) -> Standing:
        started = time.perf_counter()
        scored = score(self.kit, bot, self.seed, self.executor)
        return Standing.of(scored, time.perf_counter() - started)

    def _training(self, method: MethodSpec, executor: Executor) -> Work[Standing | None]:
        try:
            run = Run(self.kit, method, self.seed, executor)
        except TooLarge as reason:
            return partial(_left_out, method, reason)
        run.name = method.text
        run.trainer.learn(0)
        return partial(self._train, method, run)

    def _train(self, method: MethodSpec, run: Run) -> Standing:
        budget = self.budget
        suits_method = budget.seconds or (budget.n and run.trainer.unit == "rounds")
        stopped = run.go(budget if suits_method else Budget(n=run.trainer.quick_budget))
        training = run.result(stopped)
        self.trained[id(method)] = training, run.bot()
        row = Standing.of(training.score)
        _add_training(row, training)
        return row


def _one_by_one(jobs: Sequence[Job[Standing | None]], reached: Callable[[int], None]) -> list[Standing | None]:
    rows = []
    for job in jobs:
        work = job()
        rows.append(work())
        reached(len(rows))
    return rows


def _left_out(method: MethodSpec, reason: TooLarge) -> None:
    progress.note(f"{method.text} is left out. {reason}")


def _standings(rows: Sequence[Standing | None]) -> list[Standing]:
    return [row for row in rows if row is not None]


def _add_training(row: Standing, training: Training) -> None:
    row.seconds = training.seconds
    row.n = training.n
    row.unit = training.unit
