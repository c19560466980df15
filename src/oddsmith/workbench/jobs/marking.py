"""`mark`: grade every submission in a folder on the same deals, and write a table, a gradebook and their pages."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.executor import Executor
from oddsmith.core.parsing import check_seconds, parse_range
from oddsmith.core.player import Limits
from oddsmith.core.rng import choose_seed, stream
from oddsmith.core.storage import fingerprint
from oddsmith.core.storage.files import PathLike, check_writable, is_file, make_folder, write_atomically
from oddsmith.core.storage.records import Json
from oddsmith.workbench.document import command_line
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.marking.brief import Allowance, Brief
from oddsmith.workbench.marking.exam import Exam
from oddsmith.workbench.marking.examining import Examiner, mark_baseline
from oddsmith.workbench.marking.keeping import KeptMarks
from oddsmith.workbench.marking.processes import Supervisor
from oddsmith.workbench.marking.submissions import KEPT_FOLDER, Submission, list_submissions
from oddsmith.workbench.players.names import players_of
from oddsmith.workbench.players.users import MAKING
from oddsmith.workbench.reports.marking import PAGES_FOLDER, class_report, gradebook, submission_report
from oddsmith.workbench.reports.saving import save_report
from oddsmith.workbench.results.base import plain
from oddsmith.workbench.results.marking import Mark, Marking
from oddsmith.workbench.sampling.parcels import pack
from oddsmith.workbench.specs import GameSpec, Number, Output, RunSpec, parse_rounds

USUAL_ROUNDS = 2000  # of a hand of cards; a longer game gets fewer
FEWEST_USUAL_ROUNDS = 200
USUAL_ROUNDS_WITH_BETS = 500  # each is solved afresh
LEAST_GIGABYTES = 0.5  # Python and Oddsmith take part of it
WATCH_SECONDS = 0.1
CSV_NAME = "marks.csv"
REPORT_NAME = "report.html"


class MarkSpec(NamedTuple):
    folder: PathLike
    n: int | None
    allowance: Allowance
    agent: str | None
    bets: tuple[float, float] | None

    @classmethod
    def parse(
        cls,
        folder: PathLike,
        n: Number | None,
        timeout: float,
        memory: float,
        agent: str | None,
        bets: str | Sequence[float] | None,
    ) -> "MarkSpec":
        check_seconds(timeout if timeout is not None else 0)
        if not (isinstance(memory, int | float) and LEAST_GIGABYTES <= memory < math.inf):
            raise InputError(f"Cannot mark in {quoted(memory)} GB of memory. Give {LEAST_GIGABYTES} or more.")
        if agent is not None and not str(agent).isidentifier():
            raise InputError(f"{quoted(agent)} is not the name of a class. Give it like --agent MyPlayer.")
        limits = None if bets is None else parse_range(bets, "bets")
        return cls(folder, parse_rounds(n), Allowance(timeout, memory), agent, limits)

    @property
    def bets_text(self) -> str | None:
        return None if self.bets is None else "{:g}-{:g}".format(*self.bets)


@fingerprint.recording()
def mark(game: GameSpec, spec: MarkSpec, out: Output, run: RunSpec) -> Marking:
    """Marks that are in the folder already are kept, unless `out.force` runs them again."""
    threads = Executor(run.threads).threads
    submissions = list_submissions(spec.folder, out.path)
    results = None if out.path is None else Path(out.path)
    kept = KeptMarks(results, spec.allowance)
    seed = choose_seed(kept.latest_seed() if run.seed is None else run.seed)
    kit = load_kit(game, seed)
    exam = _set_exam(kit, spec, seed)
    if results is not None:
        _make_folders(results, spec.folder, out.force)

    files = sorted(fingerprint.current().files().values())
    asked = plain({**exam.kit.identity(), "files": files, "n": exam.n, "bets": exam.limits, "seed": seed})
    baselines = [_baseline(name, exam, kept, asked) for name in _baseline_names(exam)]
    asked_of = {one: asked | {"agent": spec.agent, "digest": one.digest()} for one in submissions}
    marks = {}
    if not out.force:
        marks = {one: found for one in submissions if (found := kept.find(one.path.name, asked_of[one]))}
    for one, new in _mark_side_by_side([one for one in submissions if one not in marks], exam, spec, threads):
        kept.keep(one.path.name, asked_of[one], new)
        marks[one] = new

    rows = sorted((marks[one] for one in submissions), key=Mark.standing)
    result = Marking(**kit.about(), n=exam.n, seed=seed, bets=spec.bets_text, rows=rows, baselines=baselines)
    if results is not None:
        _write_results(result, marks, results, kit.title, _command(game, spec, result))
    return result


def _set_exam(kit: Kit, spec: MarkSpec, seed: int) -> Exam:
    if spec.bets is None:
        judge = kit.judge
        graded = kit.as_graded() if judge is None else kit.with_game(judge.game)
        usual = max(FEWEST_USUAL_ROUNDS, round(USUAL_ROUNDS / max(graded.game.effort, 1)))
        return Exam(graded, judge, spec.n or usual, seed, None)
    if not kit.takes_bets:
        raise InputError(f"{kit.name} has no bets. Leave out --bets.")
    limits = Limits.in_minimum_bets(*spec.bets)
    return Exam(kit.as_dealt(), kit.require_judge("mark"), spec.n or USUAL_ROUNDS_WITH_BETS, seed, limits)


def _make_folders(results: Path, handed_in: PathLike, force: bool) -> None:
    if results.resolve() == Path(handed_in).resolve():
        raise InputError(f"{results} holds the submissions. Give the marks a folder of their own with --out.")
    is_ours = (results / KEPT_FOLDER).is_dir()
    for path in [results / CSV_NAME, results / REPORT_NAME, *(results / PAGES_FOLDER).glob("*.html")]:
        if is_file(path):
            check_writable(path, force or is_ours)
    for name in (KEPT_FOLDER, PAGES_FOLDER):
        make_folder(results / name, ".probe", force=True)


def _baseline_names(exam: Exam) -> list[str]:
    """The game's players that need no search. With bets each is slow to judge, so one flat bettor must do."""
    kinds = players_of(exam.kit)
    names = [name for name in exam.kit.baselines() if kinds[name].settings is None]
    if exam.judge is None or exam.limits is not None:
        names = [name for name in names if name != "optimal"]
    return names if exam.limits is None else names[:1]


def _baseline(name: str, exam: Exam, kept: KeptMarks, asked: Json) -> Mark:
    kept_as = f"/{name}"  # no file has such a name
    found = kept.find(kept_as, asked)
    if found is None:
        found = mark_baseline(name, exam)
        kept.keep(kept_as, asked, found)
    return found


def _mark_side_by_side(
    submissions: list[Submission], exam: Exam, spec: MarkSpec, threads: int
) -> Iterator[tuple[Submission, Mark]]:
    """As each ends. A thread deals to each agent, and this one watches their limits."""
    if not submissions:
        return
    brief = _brief(exam, spec)
    pool = ThreadPoolExecutor(threads)
    try:
        with Supervisor(spec.allowance) as supervisor, progress.task("Marking", len(submissions)) as reached:
            examiner = Examiner(exam, brief, supervisor)
            waiting = {pool.submit(examiner.mark, one): one for one in submissions}
            while waiting:
                done, _ = wait(waiting, WATCH_SECONDS, FIRST_COMPLETED)
                reached(len(submissions) - len(waiting))  # after Ctrl-C it raises, so that no stopped agent is marked
                for future in done:
                    yield waiting.pop(future), future.result()
                supervisor.check()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _brief(exam: Exam, spec: MarkSpec) -> Brief:
    kit = exam.kit
    game_files = None if kit.game.built_in else pack(None, [fingerprint.current()])
    own_seed = int(stream(exam.seed, 0, MAKING)[0])
    return Brief(kit.table(), kit.game.actions, kit.interface, game_files, spec.agent, own_seed, spec.allowance)


def _command(game: GameSpec, spec: MarkSpec, result: Marking) -> str:
    options = {
        **game.cards.options(),
        "n": result.n,
        "timeout": f"{spec.allowance.seconds:g}",
        "memory": f"{spec.allowance.gigabytes:g}",
        "agent": spec.agent,
        "bets": spec.bets_text,
        "seed": result.seed,
    }
    return command_line(["mark", game.text, spec.folder], options)


def _write_results(result: Marking, marks: dict[Submission, Mark], folder: Path, title: str, command: str) -> None:
    for submission, its_mark in marks.items():
        its_mark.page = str(folder / PAGES_FOLDER / f"{submission.page_name}.html")
        save_report(submission_report(its_mark, result, title, command), its_mark.page)
    result.csv = str(folder / CSV_NAME)
    result.report = str(folder / REPORT_NAME)
    write_atomically(result.csv, gradebook(result.rows))
    save_report(class_report(result, title, command), result.report)
