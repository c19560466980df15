"""The process that one submission runs in. It holds the agent and what the agent has been shown, and no game.

The dealer sends pickled lists of calls. Each list gets one line of JSON back, so nothing of an agent's is unpickled.
"""

import json
import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

from oddsmith.core.errors import InputError
from oddsmith.core.lazy import imported
from oddsmith.core.parsing import Reference
from oddsmith.core.player import Limits, Table
from oddsmith.core.storage.files import shown_path
from oddsmith.core.user_code.blame import blame, place, users_frames
from oddsmith.core.user_code.loading import load_object
from oddsmith.workbench.marking import confinement
from oddsmith.workbench.marking.brief import COPY_FOLDER, PRINTED_FILE, Brief
from oddsmith.workbench.marking.finding import Definition, find_agent
from oddsmith.workbench.marking.unpacking import unpack
from oddsmith.workbench.players.guarded import Adapter, GuardedPlayer, Source, seed_shared_randomness
from oddsmith.workbench.sampling import parcels

MOST_FRAMES = 12


class Agent:
    """Its methods are the calls that the dealer may make."""

    brief: Brief
    definition: Definition

    def __init__(self) -> None:
        self.players: dict[int, GuardedPlayer] = {}  # by seat

    def find(self, brief: Brief) -> dict[str, object]:
        """None of the submission's code runs yet."""
        self.brief = brief
        confinement.set_limits(brief.allowance)
        confinement.replace_the_console(brief.folder / PRINTED_FILE)
        copy = brief.folder / COPY_FOLDER
        copy.mkdir()
        os.chdir(copy)
        unpack(brief.submission, copy)
        found = find_agent(Path(), brief.interface, brief.wanted)
        self.definition = found.agent

        if brief.interface and found.uses_interface:
            imported(brief.interface.adapter)  # it is slow to import, and that is not the agent's time
        if brief.game_files:
            parcels.unpack(brief.game_files)
        return {"agent": str(found.agent), "rivals": list(map(str, found.rivals))}

    def load(self) -> dict[str, bool]:
        """As if its file were run from its own folder."""
        file = self.definition.file
        sys.path += [str(folder.absolute()) for folder in file.parents[1:]]
        os.chdir(file.parent)
        sys.argv = [file.name]
        seed_shared_randomness(self.brief.seed)
        cls = load_object(Reference(file.name, self.definition.name, ""))
        player = self.players[0] = GuardedPlayer(self._source(cls))
        return {"bets": player.bets, "counts": player.counts, "learns": player.learns}

    def act(self, seat: int, observation: object, legal: list[int]) -> int:
        return self._in_seat(seat).act(observation, legal)

    def answer(self, seat: int, questions: list[tuple[object, list[int]]]) -> list[int]:
        return self._in_seat(seat).answer(questions)

    def bet(self, seat: int, limits: Limits) -> float:
        return self._in_seat(seat).bet(limits)

    def tell(self, seat: int, method: str, *args: object) -> None:
        self._in_seat(seat).tell(method, *args)

    def is_fixed(self) -> bool:
        return self.players[0].fixed

    def _source(self, cls: Any) -> Source:
        brief = self.brief
        name = self.definition.name
        adapter: Adapter | None = None
        if brief.interface and hasattr(cls, brief.interface.acts_by):
            adapter_class: Callable[[Table, type], Adapter] = imported(brief.interface.adapter)
            adapter = adapter_class(brief.table, cls)
        make = partial(cls, *adapter.arguments(name)) if adapter else cls
        return Source(name, self.definition.file.name, make, adapter, brief.table, brief.actions)

    def _in_seat(self, seat: int) -> GuardedPlayer:
        if seat not in self.players or self.players[seat].is_unique:
            self.players[seat] = self.players[0].afresh(seat)
        return self.players[seat]


def serve() -> None:
    questions, answers = confinement.take_the_pipes()
    agent = Agent()
    while message := _next_message(questions):
        started = time.perf_counter()
        try:
            for method, *args in pickle.loads(message):
                reply = {"answer": getattr(agent, method)(*args)}
        except BaseException as error:  # even KeyboardInterrupt is the agent's own doing here
            confinement.lift_memory_limit()
            reply = _failure(error, agent)
        reply["seconds"] = time.perf_counter() - started
        answers.write(json.dumps(reply).encode() + b"\n")
        answers.flush()


def _next_message(questions: IO[bytes]) -> bytes:
    """Empty once the dealer has gone."""
    size = int.from_bytes(questions.read(4))
    return questions.read(size)


def _failure(error: BaseException, agent: Agent) -> dict[str, object]:
    cause = _first_cause(error)
    frames = users_frames(cause)[-MOST_FRAMES:]
    if isinstance(cause, MemoryError):
        where = f"{place(frames[-1].filename, frames[-1].lineno)}: it" if frames else "It"
        text = f"{where} needed more memory than the {agent.brief.allowance.gigabytes:g} GB allowed."
    else:
        text = str(error if isinstance(error, InputError) else blame("The agent", error, "in its code"))
    lines = [
        f"{shown_path(Path(frame.filename))}, line {frame.lineno}, in {frame.name}\n    {frame.line}"
        for frame in frames
    ]
    if lines:
        lines += traceback.format_exception_only(cause)
    return {"error": text, "traceback": "\n".join(lines), "lacks_library": isinstance(cause, ModuleNotFoundError)}


def _first_cause(error: BaseException) -> BaseException:
    """The agent's own error, which ours was raised from."""
    if isinstance(error, InputError) and error.__cause__:
        return error.__cause__
    if isinstance(error, MemoryError) and isinstance(error.__context__, MemoryError):
        return _first_cause(error.__context__)
    return error


if __name__ == "__main__":
    try:
        serve()
    finally:
        confinement.leave()
