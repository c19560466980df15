"""From a submission, or a baseline, to its mark."""

import time
from dataclasses import dataclass

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, either, printable
from oddsmith.core.judge import ExactGrade
from oddsmith.workbench.marking.brief import Brief
from oddsmith.workbench.marking.exam import Exam, ScoreSheet
from oddsmith.workbench.marking.processes import AgentFailed, AgentProcess, OutOfTime, Supervisor
from oddsmith.workbench.marking.remote import RemoteAgent
from oddsmith.workbench.marking.submissions import Submission
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.results.marking import Mark
from oddsmith.workbench.scoring import STILL_LEARNING, exact_grade_of

MISTAKES_KEPT = 10
MOST_ASKED = 200_000  # states of a game, for a fixed agent to be asked about them all
MOST_RIVALS_NAMED = 5
LONGEST_ERROR = 500
LONGEST_TRACEBACK = 5000


@dataclass(frozen=True)
class Examiner:
    exam: Exam
    brief: Brief
    supervisor: Supervisor

    def mark(self, submission: Submission) -> Mark:
        """It may be called on several threads at once."""
        mark = Mark(submission=submission.name, file=printable(submission.path.name))
        process = self.supervisor.start()
        try:
            with progress.quietly(), self.supervisor.dealing:
                self._examine(mark, submission, process)
            mark.seconds = process.seconds
            mark._printed = process.printed()
        finally:
            self.supervisor.finish(process)
        return mark

    def _examine(self, mark: Mark, submission: Submission, process: AgentProcess) -> None:
        sheet = ScoreSheet()
        brief = self.brief._replace(submission=submission.path, folder=process.folder)
        agent = RemoteAgent(process, brief, submission.name)
        try:
            _add_agent(mark, **agent.find())
            bot = agent.load()
            for played in self.exam.rounds(bot):
                sheet.add(played)
            agent.finish_the_rounds()
            exact = self._exact_grade(mark, bot) if agent.fixed else None
        except (AgentFailed, InputError) as failure:  # a game may refuse an agent too, as one that never ends a round
            mark.n = sheet.n
            _add_failure(mark, failure)
            if isinstance(failure, OutOfTime):
                mark.error = f"{failure} It was stopped {agent.doing}, after {sheet.n:,} of {self.exam.n:,} rounds."
                _add_sample(mark, sheet, self.exam)
            return

        _add_sample(mark, sheet, self.exam)
        if exact is not None:
            _add_exact(mark, exact, self.exam)
        elif bot.learns and not agent.fixed and self.exam.limits is None and self.exam.judge is not None:
            mark.notes.append(STILL_LEARNING)

    def _exact_grade(self, mark: Mark, bot: Bot) -> ExactGrade | None:
        """It has played all its rounds, so their figure stands if there can be no exact one."""
        judge = self.exam.judge
        if judge is None or self.exam.limits is not None or (judge.states or 0) > MOST_ASKED:
            return None
        try:
            return judge.exact_grade(bot)
        except OutOfTime:
            mark.notes.append("It ran out of time for an exact grade, so this is the regret of its rounds.")
        except InputError as refusal:
            mark.notes.append(str(refusal))
        return None


def mark_baseline(name: str, exam: Exam) -> Mark:
    mark = Mark(submission=name, status="baseline")
    started = time.perf_counter()
    bot = player_named(name, exam.kit)
    exact = exact_grade_of(bot, exam.judge) if exam.judge is not None and exam.limits is None else None
    if exact is not None:
        _add_exact(mark, exact, exam)
    else:
        sheet = ScoreSheet()
        with progress.task(f"Playing {name}", exam.n) as reached:
            for played in exam.rounds(bot):
                sheet.add(played)
                reached(sheet.n)
        _add_sample(mark, sheet, exam)
    mark.mistakes = []
    mark.seconds = time.perf_counter() - started
    return mark


def _add_agent(mark: Mark, agent: str, rivals: list[str]) -> None:
    mark.agent = printable(agent)
    if rivals:
        others = printable(either(rivals[:MOST_RIVALS_NAMED]))
        mark.notes.append(f"{mark.agent} was taken to be the agent, and not {others}. --agent names another.")


def _add_failure(mark: Mark, failure: AgentFailed | InputError) -> None:
    if isinstance(failure, InputError):
        failure = AgentFailed(str(failure))
    mark.status = failure.status
    mark.error = printable(str(failure), " ")[:LONGEST_ERROR]
    mark._traceback = failure.traceback[:LONGEST_TRACEBACK]
    mark._may_pass = failure.may_pass


def _add_sample(mark: Mark, sheet: ScoreSheet, exam: Exam) -> None:
    mark.n = sheet.n
    if not sheet.n:
        return
    mark.ev, mark.ev_ci95 = sheet.a_round(sheet.worths)
    mark.ci95 = mark.ev_ci95
    if exam.judge is not None:
        mark.regret, mark.ci95 = sheet.a_round(sheet.regrets)
        mark.play_regret = sheet.play_regret()
        mark.mistakes = sheet.mistakes(exam.judge)[:MISTAKES_KEPT]


def _add_exact(mark: Mark, exact: ExactGrade, exam: Exam) -> None:
    assert exam.judge is not None
    mark.exact = True
    mark.ev = exact.ev
    mark.regret = mark.play_regret = exam.judge.par - exact.ev
    mark.ci95 = mark.ev_ci95 = 0.0
    mark.mistakes = exact.mistakes()[:MISTAKES_KEPT]
    mark.notes += exact.notes
