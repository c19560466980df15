"""An agent in another process, as a player at this one's table. All that it is sent passes through here."""

import pickle
from collections.abc import Sequence
from typing import Any

import cloudpickle

from oddsmith.core.bot import Bot, Question
from oddsmith.core.player import Limits
from oddsmith.core.user_code.calling import On
from oddsmith.workbench.marking.brief import Brief
from oddsmith.workbench.marking.processes import AgentFailed, AgentProcess
from oddsmith.workbench.players.guarded import UserPlayer

Call = tuple[object, ...]  # the name of a method of `agent_process.Agent`, and its arguments
AT_A_TIME = 5000  # questions of an exact grade


class RemoteAgent:
    def __init__(self, process: AgentProcess, brief: Brief, name: str) -> None:
        self.process = process
        self.brief = brief
        # The slower one can send the classes of a game that was written in a notebook.
        self.dumps = cloudpickle.dumps if brief.game_files else pickle.dumps
        self.name = name
        self.untold: list[Call] = []  # what needs no answer travels with the next question
        self.doing: object = "while it was loaded"  # for the student, should it stop there
        self.traits: dict[str, bool] = {}
        self.fixed = False

    def find(self) -> dict[str, Any]:
        """The names of the `agent`, and of its `rivals`."""
        return self.process.ask(self.dumps([("find", self.brief)]), is_timed=False)

    def load(self) -> Bot:
        self.traits = self.ask(("load",))
        return Bot(self.name, self.in_seat, is_users=True, learns=self.traits["learns"])

    def in_seat(self, seat: int = 0) -> "RemotePlayer":
        return RemotePlayer(self, seat)

    def finish_the_rounds(self) -> None:
        """Tell it the last of what happened, after which it may have become fixed."""
        self.doing = "after its last round"
        self.fixed = self.ask(("is_fixed",))

    def ask(self, call: Call) -> Any:
        calls = [*self.untold, call]
        self.untold = []
        return self.process.ask(self.dumps(calls))


class RemotePlayer(UserPlayer):
    def __init__(self, agent: RemoteAgent, seat: int) -> None:
        self.agent = agent
        self.seat = seat
        self.name = agent.name
        self.bets = agent.traits["bets"]
        self.counts = agent.traits["counts"]
        self.fixed = agent.fixed

    def afresh(self, seat: int = 0) -> "RemotePlayer":
        return RemotePlayer(self.agent, seat)

    def act(self, observation: object, legal: list[int]) -> int:
        self.agent.doing = On(observation)
        return _checked(self.agent.ask(("act", self.seat, observation, legal)), legal)

    def answer(self, questions: Sequence[Question]) -> list[int]:
        actions = []
        for first in range(0, len(questions), AT_A_TIME):
            some = questions[first : first + AT_A_TIME]
            answers = self.agent.ask(("answer", self.seat, some))
            actions += [_checked(action, legal) for action, (_, legal) in zip(answers, some, strict=True)]
        return actions

    def bet(self, limits: Limits) -> float:
        if not self.bets:
            return float(limits.low)
        self.agent.doing = "while betting"
        return float(self.agent.ask(("bet", self.seat, limits)))

    def tell(self, method: str, *args: object) -> None:
        self.agent.untold.append(("tell", self.seat, method, *args))


def _checked(action: int, legal: list[int]) -> int:
    """Its own process has checked already, but the engine takes no answer on trust."""
    if action not in legal:
        raise AgentFailed("Its process gave an illegal action.")
    return action
